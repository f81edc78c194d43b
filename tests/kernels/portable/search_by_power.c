// An exit that depends on a power, at special values too.
// args: n=1100; x[n]=pick(rand(0.,2.),rand(0.,2.),0.,-1.,1e-300*1e-10,nan); e[n]=pick(2.,3.,0.,0.5)
// args: y[n]
// fp: portable
// expect: vector math, early exit
#include <math.h>
#include <stddef.h>

size_t search_by_power(size_t n, const double *x, const double *e, double *restrict y) {
  for (size_t i = 0; i < n; i++) {
    double power = pow(x[i], e[i]);
    if (power > 7.9)
      return i;
    y[i] = power;
  }
  return n;
}
