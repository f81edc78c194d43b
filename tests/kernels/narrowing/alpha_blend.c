// The products fit 16 unsigned bits.
// args: n=1100; a[n]; b[n]; alpha[n]; out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stdint.h>

void alpha_blend(int n, const uint8_t *restrict a, const uint8_t *restrict b,
                 const uint8_t *restrict alpha, uint8_t *restrict out) {
  for (int i = 0; i < n; i++)
    out[i] = (a[i] * alpha[i] + b[i] * (255 - alpha[i])) / 255;
}
