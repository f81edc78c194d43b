// Invariant conditions lie inside a varying one.
// args: n=1100; mode=rand(0,7); x[n]; out[n]
// expect: masked load, masked store
// chosen: znver4 x86-64-v3
#include <stddef.h>

void uniform_condition(size_t n, unsigned mode, const double *restrict x, double *restrict out) {
  for (size_t i = 0; i < n; i++)
    if (x[i] > 0) {
      if (mode & 1)
        out[i] *= x[i];
      if (mode & 2)
        out[i] += 3;
      if (mode & 4)
        out[i] = 1 / out[i];
    }
}
