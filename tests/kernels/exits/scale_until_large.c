// A store after the test, to memory that the test may read.
// args: n=1100; at=rand(0,n+n//4); x[n]=9. if i==at else rand(-1.,1.); out[n]
// expect: early exit
// chosen: znver4 x86-64-v3
#include <stddef.h>

size_t scale_until_large(size_t n, const double *x, double *out) {
  size_t i = 0;
  for (; i < n && x[i] < 5; i++)
    out[i] = x[i] * 2;
  return i;
}
