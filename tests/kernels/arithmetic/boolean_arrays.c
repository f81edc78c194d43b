// Truth values are loaded, combined and stored.
// args: n=1100; a[n]=rand(0,1); x[n]; out[n]=0
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stdbool.h>
#include <stddef.h>

void boolean_arrays(size_t n, const bool *restrict a, const double *restrict x,
                    bool *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = a[i] != (x[i] > 0);
}
