// A one-pole float filter through its output array.
// args: n=1100; decay=.95; x[n]; y[n]
// fp: relaxed
// expect: forwarded, affine scan
// chosen: znver4 x86-64-v3
#include <stddef.h>

void leaky_integrator(size_t n, float decay, const float *restrict x, float *restrict y) {
  for (size_t i = 1; i < n; i++)
    y[i] = decay * y[i - 1] + (1 - decay) * x[i];
}
