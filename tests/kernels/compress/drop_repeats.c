// An element is kept if it differs from the one before.
// args: n=1100; x[n]=rand(0,2); out[n]
// expect: mask count, compress
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

size_t drop_repeats(size_t n, const uint64_t *x, uint64_t *out) {
  size_t k = 0;
  for (size_t i = 1; i < n; i++)
    if (x[i] != x[i - 1])
      out[k++] = x[i];
  return k;
}
