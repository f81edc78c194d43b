// Widens signed samples of three bytes, most significant first.
// args: n=300; x[3*n]; y[n]
// gets: znver4 x86-64-v3: vectorized, byte map
#include <stdint.h>

void three_byte_samples(int n, const uint8_t *x, int32_t *y) {
  for (int i = 0; i < n; i++, x += 3)
    y[i] = (int32_t)((uint32_t)x[0] << 24 | x[1] << 16 | x[2] << 8) >> 8;
}
