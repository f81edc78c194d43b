// Rows of one image are predicted from the row above them, at any pitch.
// args: n=50; image[600]
// gets: znver4 x86-64-v3: packed, alias guard
#include <stdint.h>

__attribute__((noinline)) static void predict(int16_t *tile, long pitch) {
  for (int y = 0; y < 4; y++)
    for (int x = 0; x < 4; x++)
      tile[y * pitch + x] = (int16_t)((tile[x - pitch] * (4 - y) + tile[y * pitch + x] * y) >> 2);
}

void tile_from_above(int n, int16_t *image) {
  for (int i = 0; i < n; i++)
    predict(image + 300, i - 15);
}
