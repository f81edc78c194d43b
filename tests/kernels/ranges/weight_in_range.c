// A run-time weight, shift and offset at the ends of the ranges that are guarded.
// args: n=600; w=-128; s=8; o=255; x[n]=pick(0,255,rand(0,255)); y[n]
// gets: znver4 x86-64-v3: vectorized, factor guard
#include <stdint.h>

static inline int clip(int v, int low, int high) { return v < low ? low : v > high ? high : v; }

void weight_in_range(int n, int w, int s, int o, const uint8_t *x, uint8_t *y) {
  for (int i = 0; i < n; i++)
    y[i] = clip(((x[i] * w + (1 << (s - 1))) >> s) + o, 0, 255);
}
