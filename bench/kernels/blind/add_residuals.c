// Adds decoded 4 by 4 residuals to a strip of a picture.
// args: n=80; pitch=4*n; picture[4*pitch]; residual[16*n]=rand(-40,40)
// gets: znver4 x86-64-v3: vectorized, records in lanes, register transpose, cross-lane instruction
// gets: znver4 x86-64-v3: vectorized, fields side by side
#include <stddef.h>
#include <stdint.h>

static inline void add_block(uint8_t *to, ptrdiff_t pitch, const int16_t *from) {
  for (int y = 0; y < 4; y++, to += pitch, from += 4)
    for (int x = 0; x < 4; x++) {
      int v = to[x] + from[x];
      to[x] = v < 0 ? 0 : v > 255 ? 255 : v;
    }
}

void add_residuals(uint8_t *picture, ptrdiff_t pitch, const int16_t *residual, int n) {
  for (int b = 0; b < n; b++)
    add_block(picture + 4 * b, pitch, residual + 16 * b);
}
