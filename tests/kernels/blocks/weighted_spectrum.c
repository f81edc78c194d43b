// One lane needs no absolute value, and the first pass wraps to 16 bits.
// args: image[64]; weight[16]=rand(-9,9); out[16]
// gets: znver4 x86-64-v3: packed
#include <stdint.h>
#include <stdlib.h>

int weighted_spectrum(const uint8_t *restrict image, const int16_t *restrict weight,
                      int16_t *restrict out) {
  int16_t rows[16];
  int total = 0;
  for (int y = 0; y < 4; y++)
    for (int x = 0; x < 4; x++) {
      const int own = image[16 * y + x], other = image[16 * y + (x ^ 1)];
      total += weight[4 * y + x] * abs(x & 1 ? other - own : own + other);
      rows[4 * y + x] = (int16_t)(own * 301 + other * weight[x]);
    }
  for (int i = 0; i < 16; i++)
    out[i] = (int16_t)((rows[i] + (rows[i ^ 4] >> 1) + 8) >> 4);
  return total;
}
