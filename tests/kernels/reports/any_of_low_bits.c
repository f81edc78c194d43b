// Combines sixteen shifts of one word, and keeps the lowest bit. With so few bits demanded, the
// back end folded the reduction to an undefined value (llvm-project#215223).
// args: n=100; x[n]=pick(0,65536,rand(0,2**32-1)); out[n]
#include <stddef.h>
#include <stdint.h>

void any_of_low_bits(size_t n, const uint32_t *restrict x, uint32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    uint32_t any = 0;
    for (int k = 0; k < 32; k++)
      any |= (x[i] + 0x40000) >> (k & 15) & 1;
    out[i] = any;
  }
}
