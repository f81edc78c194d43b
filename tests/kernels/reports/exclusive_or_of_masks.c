// An exclusive or of values that are each 0 or -1. It was lowered as the parity of their sign bits,
// which gives 1 for -1 (llvm-project#215069).
// args: n=300; x[n]
#include <stddef.h>
#include <stdint.h>

int32_t exclusive_or_of_masks(size_t n, const int32_t *x) {
  int32_t all = 0;
  for (size_t i = 0; i < n; i++)
    all ^= -(x[i] > 0);
  return all;
}
