// A second-order recursive filter.
// args: n=4000; a=0.9; b=-0.4; x[n]; y[n]
// fp: relaxed
// gets: znver4 x86-64-v3: vectorized, matrix scan
#include <stddef.h>

void resonator(size_t n, float a, float b, const float *restrict x, float *restrict y) {
  float last = 0, before = 0;
  for (size_t i = 0; i < n; i++) {
    float now = x[i] + a * last + b * before;
    before = last;
    y[i] = last = now;
  }
}
