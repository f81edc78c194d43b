// The last value that passes a test.
// args: n=1100; x[n]=rand(0.,1.+2/(n+1))
// expect: last value
// chosen: znver4 x86-64-v3
#include <stddef.h>

double last_large_value(size_t n, const double *x) {
  double found = -1;
  for (size_t i = 0; i < n; i++)
    found = x[i] > 1 ? x[i] : found;
  return found;
}
