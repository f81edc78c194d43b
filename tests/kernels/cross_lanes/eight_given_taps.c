// A filter on bytes whose eight taps are given at run time.
// args: n=600; x[n+7]=pick(0,255,rand(0,255)); taps[8]=rand(-128,127); y[n]
// gets: znver4 x86-64-v3: vectorized, cross-lane instruction
#include <stdint.h>

static inline int clip(int v, int low, int high) { return v < low ? low : v > high ? high : v; }

void eight_given_taps(int n, const uint8_t *x, const int8_t *taps, uint8_t *y) {
  for (int i = 0; i < n; i++) {
    int sum = 32;
    for (int k = 0; k < 8; k++)
      sum += taps[k] * x[i + k];
    y[i] = clip(sum >> 6, 0, 255);
  }
}
