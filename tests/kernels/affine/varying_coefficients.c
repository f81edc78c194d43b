// Each step has its own multiplier, and the state is in memory.
// args: n=1100; a[n]; b[n]; x[n+1]
// expect: forwarded, affine scan
// chosen: znver4 x86-64-v3
#include <stdint.h>

void varying_coefficients(int n, const uint16_t *restrict a, const uint16_t *restrict b,
                          uint16_t *restrict x) {
  for (int i = 1; i < n; i++)
    x[i] = (uint32_t)a[i] * x[i - 1] + b[i];
}
