// Groups of three become groups of four.
// args: n=1100; rgb[3*n]; rgba[4*n]
// expect: records in lanes
// chosen: znver4 x86-64-v3
#include <stdint.h>

void add_alpha(int n, const uint8_t *restrict rgb, uint8_t *restrict rgba) {
  for (int i = 0; i < n; i++) {
    for (int c = 0; c < 3; c++)
      rgba[4 * i + c] = rgb[3 * i + c];
    rgba[4 * i + 3] = 255;
  }
}
