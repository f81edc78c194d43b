// Rotates pairs of words by a fixed angle.
// args: n=300; x[2*n]=pick(-32768,32767,rand(-32768,32767),rand(-32768,32767)); y[2*n]
// gets: znver4 x86-64-v3: vectorized, cross-lane instruction
#include <stdint.h>

void rotate_pairs(unsigned n, const int16_t *x, int16_t *y) {
  for (; n; n--, x += 2, y += 2) {
    int a = x[0], b = x[1];
    y[0] = (a * 14189 - b * 8192 + 8192) >> 14;
    y[1] = (a * 8192 + b * 14189 + 8192) >> 14;
  }
}
