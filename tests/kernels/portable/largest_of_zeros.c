// A maximum among zeros of both signs and NaNs, from a start that may be NaN.
// args: n=1100; start=pick(nan,-5.,-0.); x[n]=pick(-0.,-0.,-0.,nan,-1.,pick(0.,-2.,-2.))
// fp: portable
// expect: reduction
#include <math.h>
#include <stddef.h>

float largest_of_zeros(size_t n, float start, const float *x) {
  for (size_t i = 0; i < n; i++)
    start = fmaxf(start, x[i]);
  return start;
}
