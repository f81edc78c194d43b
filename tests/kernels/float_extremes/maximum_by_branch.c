// NaN is skipped, and the first zero keeps its sign.
// args: n=1100; x[n]=pick(nan,-1.,-2.,-3.,pick(0.,-0.,-4.))
// expect: exact float extreme
// chosen: znver4 x86-64-v3
#include <math.h>

double maximum_by_branch(int n, const double *x) {
  double high = -INFINITY;
  for (int i = 0; i < n; i++)
    if (x[i] > high)
      high = x[i];
  return high;
}
