// A filter across four rows of words, downwards.
// args: n=300; x[4*n]=pick(-32768,32767,rand(-32768,32767),rand(-32768,32767)); y[n]
// gets: znver4 x86-64-v3: vectorized, cross-lane instruction
#include <stdint.h>

static inline int clip(int v, int low, int high) { return v < low ? low : v > high ? high : v; }

void taps_down_columns(int64_t n, const int16_t *x, int16_t *y) {
  for (int64_t i = n; i-- > 0;)
    y[i] = clip((-9 * x[i] + 111 * x[n + i] + 29 * x[2 * n + i] - 3 * x[3 * n + i] + 64) >> 7,
                -32768, 32767);
}
