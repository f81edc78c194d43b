// The first element is the start value, and may be NaN.
// args: n=1100; x[n+1]=pick(nan,inf,rand(-1.,1.),rand(-1.,1.))
// expect: exact float extreme
// chosen: znver4 x86-64-v3
#include <stddef.h>

float starts_from_first(const float *x, size_t n) {
  float low = *x;
  while (n--)
    if (*++x < low)
      low = *x;
  return low;
}
