// A filter on bytes that adds the like taps first.
// args: n=600; x[n+4]=pick(0,255,rand(0,255)); y[n]
// gets: znver4 x86-64-v3: vectorized, cross-lane instruction
#include <stdint.h>

static inline int clip(int v, int low, int high) { return v < low ? low : v > high ? high : v; }

void symmetric_taps(int n, const uint8_t *x, uint8_t *y) {
  for (int i = 0; i < n; i++)
    y[i] = clip((46 * x[i + 2] + 13 * (x[i + 1] + x[i + 3]) - 4 * (x[i] + x[i + 4]) + 32) >> 6, 0,
                255);
}
