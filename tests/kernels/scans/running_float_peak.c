// A strict float maximum scan, with NaN and signed zeros.
// args: n=1100; x[n]=pick(nan,0.,-0.,rand(-9.,i/9-3)); out[n]
// expect: scan
// chosen: znver4 x86-64-v3
#include <math.h>
#include <stddef.h>

void running_float_peak(size_t n, const float *restrict x, float *restrict out) {
  float peak = -INFINITY;
  for (size_t i = 0; i < n; i++) {
    peak = x[i] > peak ? x[i] : peak;
    out[i] = peak;
  }
}
