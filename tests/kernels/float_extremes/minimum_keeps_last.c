// With <=, the last zero gives the sign.
// args: n=1100; x[n]=pick(nan,0.,-0.,rand(0.,1.))
// expect: exact float extreme
// chosen: znver4 x86-64-v3
#include <stddef.h>

float minimum_keeps_last(size_t n, const float *x) {
  float low = 9;
  for (size_t i = 0; i < n; i++)
    low = x[i] <= low ? x[i] : low;
  return low;
}
