// The weight is one past the range that is guarded.
// args: n=600; w=129; s=7; o=-3; x[n]=pick(0,255,rand(0,255)); y[n]
// gets: znver4 x86-64-v3: vectorized, factor guard
#include <stdint.h>

static inline int clip(int v, int low, int high) { return v < low ? low : v > high ? high : v; }

void weight_past_range(int n, int w, int s, int o, const uint8_t *x, uint8_t *y) {
  for (int i = 0; i < n; i++)
    y[i] = clip(((x[i] * w + (1 << (s - 1))) >> s) + o, 0, 255);
}
