// A finished lane holds a zero divisor.
// args: n=1100; a[n]; b[n]; out[n]
// expect: divergent inner loop, division in floating point
// chosen: znver4 x86-64-v3
#include <stdint.h>

void common_divisors(int n, const uint32_t *restrict a, const uint32_t *restrict b,
                     uint32_t *restrict out) {
  for (int i = 0; i < n; i++) {
    uint32_t x = a[i], y = b[i];
    while (y) {
      uint32_t rest = x % y;
      x = y;
      y = rest;
    }
    out[i] = x;
  }
}
