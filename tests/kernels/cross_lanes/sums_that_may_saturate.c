// The first two clamps cut off whatever a word cannot hold. The third does not.
// args: n=300; a[n]=pick(-32768,32767,rand(-32768,32767),rand(-9000,9000))
// args: b[n]=pick(-32768,32767,rand(-32768,32767),rand(-9000,9000)); x[n]; y[n]; z[n]
// gets: znver4 x86-64-v3: vectorized, cross-lane instruction
#include <stdint.h>

static inline int clip(int v, int low, int high) { return v < low ? low : v > high ? high : v; }

void sums_that_may_saturate(int n, const int16_t *a, const int16_t *b, uint8_t *restrict x,
                            int8_t *restrict y, uint16_t *restrict z) {
  for (int i = 0; i < n; i++) {
    x[i] = clip((a[i] + b[i] - 900) >> 6, 0, 255);
    y[i] = clip((a[i] - b[i] + 128) >> 8, -128, 127);
    z[i] = clip((b[i] - a[i] + 32) >> 6, 0, 1023);
  }
}
