// args: n=1100; seed=pick(7,4000000000); out[n]
// expect: affine scan
// chosen: znver4 x86-64-v3
#include <stdint.h>

uint32_t masked_generator(int n, uint32_t seed, uint32_t *out) {
  for (int i = 0; i < n; i++) {
    out[i] = seed >> 8;
    seed = (seed * 1103515245 + 12345) & 0x7fffffff;
  }
  return seed;
}
