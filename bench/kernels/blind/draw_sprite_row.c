// Draws a row of RGBA pixels with straight alpha over another.
// args: n=960; src[4*n]=pick(0,255,255,rand(0,255)) if i%4==3 else rand(0,255); dst[4*n]
// gets: znver4: vectorized, page guard, whole rows, cross-lane instruction
// gets: x86-64-v3: vectorized, fields in words, page guard, records in lanes, interleave group
// gets: x86-64-v3: vectorized, masked store, cross-lane instruction
#include <stdint.h>

void draw_sprite_row(uint8_t *dst, const uint8_t *src, int n) {
  for (int x = 0; x < n; x++, src += 4, dst += 4) {
    int alpha = src[3];
    if (alpha == 0)
      continue;
    for (int c = 0; c < 3; c++)
      dst[c] = (src[c] * alpha + dst[c] * (255 - alpha) + 127) / 255;
    dst[3] = 255;
  }
}
