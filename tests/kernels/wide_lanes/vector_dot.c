// A dot product in a vector of floats.
// args: n=300; x[4*n]; y[4*n]
// fp: relaxed
// expect: wider vectors, reduction
#include <stddef.h>

typedef float floats __attribute__((vector_size(16), aligned(1), may_alias));

float vector_dot(int n, const float *x, const float *y) {
  floats sum = {0};
  for (int i = 0; i < n; i++)
    sum += ((const floats *)x)[i] * ((const floats *)y)[i];
  return sum[0] + sum[1] + sum[2] + sum[3];
}
