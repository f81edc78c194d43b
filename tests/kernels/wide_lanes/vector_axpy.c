// Vectors of four floats, with an invariant one.
// args: n=300; a=0.5; x[4*n]; y[4*n]
// expect: wider vectors, alias guard
// chosen: znver4 x86-64-v3
#include <stddef.h>

typedef float floats __attribute__((vector_size(16), aligned(1), may_alias));

void vector_axpy(int n, float a, const float *x, float *y) {
  const floats weights = {a, 1, -a, 2};
  for (int i = 0; i < n; i++)
    ((floats *)y)[i] += weights * ((const floats *)x)[i];
}
