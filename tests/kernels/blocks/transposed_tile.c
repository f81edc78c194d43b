// Both passes of a transform stay in registers, and four short rows share a vector.
// args: in[16]; image[100]
// gets: znver4 x86-64-v3: packed, several rows
#include <stdint.h>

void transposed_tile(const int16_t *in, uint8_t *image) {
  int turned[4][4];
  for (int r = 0; r < 4; r++) {
    const int16_t *v = in + 4 * r;
    turned[0][r] = (v[0] + v[1]) + (v[2] + v[3]);
    turned[1][r] = (v[0] + v[1]) - (v[2] + v[3]);
    turned[2][r] = (v[0] - v[1]) + (v[2] - v[3]);
    turned[3][r] = (v[0] - v[1]) - (v[2] - v[3]);
  }
  for (int y = 0; y < 4; y++)
    for (int x = 0; x < 4; x++) {
      const int v = image[24 * y + x] + ((turned[y][x] + turned[y ^ 1][x] + 4) >> 3);
      image[24 * y + x] = v < 0 ? 0 : v > 255 ? 255 : v;
    }
}
