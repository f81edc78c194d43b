// Mixes two rows by a weight of six bits for each pixel.
// args: n=600; a[n]=pick(0,255,rand(0,255)); b[n]=pick(0,255,rand(0,255)); m[n]
// gets: znver4 x86-64-v3: vectorized, cross-lane instruction
#include <stdint.h>

void mix_by_mask(int n, uint8_t *a, const uint8_t *b, const uint8_t *m) {
  for (int i = 0; i < n; i++) {
    int w = m[i] & 63;
    a[i] = (a[i] * (64 - w) + b[i] * w + 32) >> 6;
  }
}
