// The library's minimum and maximum ignore NaN.
// args: n=1100; x[n]=pick(nan,rand(1.,9.),rand(-9.,-1.))
// expect: exact float extreme
// chosen: znver4 x86-64-v3
#include <math.h>
#include <stddef.h>

double library_extremes(size_t n, const double *x) {
  double low = 0.5, high = -0.5;
  for (size_t i = 0; i < n; i++) {
    low = fmin(low, x[i]);
    high = fmax(high, x[i]);
  }
  return high - 3 * low;
}
