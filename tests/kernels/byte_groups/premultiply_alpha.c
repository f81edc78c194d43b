// Three bytes of each group are scaled by the fourth.
// args: n=1100; rgba[4*n]
// expect: whole rows
// chosen: znver4
#include <stdint.h>

void premultiply_alpha(int n, uint8_t *rgba) {
  for (int i = 0; i < 4 * n; i += 4) {
    int alpha = rgba[i + 3];
    rgba[i] = rgba[i] * alpha >> 8;
    rgba[i + 1] = rgba[i + 1] * alpha >> 8;
    rgba[i + 2] = rgba[i + 2] * alpha >> 8;
  }
}
