// A running minimum of two terms, one under a condition.
// args: n=1100; x[n]=pick(0.,0.,nan,1.,pick(-0.,2.,2.)); w[n]; y[n]
// fp: portable
// expect: scan
#include <math.h>
#include <stddef.h>

void running_least(size_t n, const double *x, const double *w, double *restrict y) {
  double least = 9;
  for (size_t i = 0; i < n; i++) {
    if (w[i] > 0)
      least = fmin(x[i], least);
    y[i] = least = fmin(least, w[i] + 1);
  }
}
