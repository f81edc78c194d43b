// Clamps three planes of integers, and interleaves them.
// args: n=300; a[n]=rand(-400,700); b[n]=rand(-400,700); c[n]=pick(-2**31,2**31-1,rand(-400,700))
// args: y[3*n]
// gets: znver4 x86-64-v3: vectorized, byte map
#include <stdint.h>

static inline int clip(int v, int low, int high) { return v < low ? low : v > high ? high : v; }

void planes_to_pixels(int n, const int *a, const int *b, const int *c, uint8_t *y) {
  for (int i = 0; i < n; i++) {
    int p = clip(a[i], 0, 255), q = clip(b[i], 0, 255), r = clip(c[i], 0, 255);
    *y++ = p, *y++ = q, *y++ = r;
  }
}
