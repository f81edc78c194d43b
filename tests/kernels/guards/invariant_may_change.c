// The scale factor may be an element of the output.
// args: n=1100; scale[1]; x[n]
// expect: alias guard
// chosen: znver4 x86-64-v3
#include <stddef.h>

void invariant_may_change(size_t n, const double *scale, double *x) {
  for (size_t i = 0; i < n; i++)
    x[i] *= *scale;
}
