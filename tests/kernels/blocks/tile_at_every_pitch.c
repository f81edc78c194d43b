// Tiles at pitches from -20 up, so that their rows are reversed, coincide, overlap or are apart.
// args: n=41; in[16]; image[n*4+200]
// gets: znver4 x86-64-v3: packed, alias guard, several rows
#include <stdint.h>

__attribute__((noinline)) static void blend(const int16_t *in, uint8_t *tile, int pitch) {
  for (int y = 0; y < 4; y++)
    for (int x = 0; x < 4; x++) {
      const int old = tile[y * pitch + x], step = (in[4 * y + x] - old) * 3 >> 2;
      tile[y * pitch + x] = (uint8_t)((old + step ^ step >> 4) + (step > 9 ? 9 : step));
    }
}

void tile_at_every_pitch(int n, const int16_t *in, uint8_t *image) {
  for (int i = 0; i < n; i++)
    blend(in, image + 100 + i, i - 20);
}
