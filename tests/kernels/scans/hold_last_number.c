// The last value that was not NaN is carried forward.
// args: n=1100; x[n]=pick(nan,nan,rand(-1.,1.))
// expect: scan, masked store
// chosen: znver4
#include <math.h>
#include <stddef.h>

void hold_last_number(size_t n, double *x) {
  double held = 0;
  for (size_t i = 0; i < n; i++)
    if (isnan(x[i]))
      x[i] = held;
    else
      held = x[i];
}
