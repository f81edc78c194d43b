// Adds words to bytes, and keeps the result in the video range.
// args: n=600; r[n]=pick(-32768,32767,rand(-32768,32767),rand(-32768,32767))
// args: y[n]=pick(0,255,rand(0,255))
// gets: znver4 x86-64-v3: vectorized
#include <stdint.h>

static inline int clip(int v, int low, int high) { return v < low ? low : v > high ? high : v; }

void residual_on_bytes(int n, const int16_t *r, uint8_t *y) {
  for (int i = 0; i < n; i++)
    y[i] = clip(y[i] + r[i], 16, 235);
}
