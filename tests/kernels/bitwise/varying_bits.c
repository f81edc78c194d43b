// An and, an or and an exclusive or in one loop.
// args: n=1100; x[n]=rand(0,255)*16+3
// expect: reversed access, reduction
// chosen: znver4 x86-64-v3
#include <stdint.h>

uint32_t varying_bits(int n, const uint32_t *x) {
  uint32_t all = -1, any = 0, odd = 0;
  for (int i = n - 1; i >= 0; i--) {
    all &= x[i];
    any |= x[i];
    odd ^= x[i];
  }
  return (all ^ any) + (odd << 16);
}
