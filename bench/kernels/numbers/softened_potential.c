// The potential of point masses at the origin.
// args: n=2000; x[n]; y[n]; z[n]; mass[n]=rand(0.5,2.)
// fp: relaxed
// gets: znver4 x86-64-v3: vectorized, estimate, reduction
#include <math.h>
#include <stddef.h>
#include <stdint.h>

float softened_potential(size_t n, const float *x, const float *y, const float *z,
                         const float *mass) {
  float sum = 0;
  for (size_t i = 0; i < n; i++)
    sum -= mass[i] / sqrtf(x[i] * x[i] + y[i] * y[i] + z[i] * z[i] + 0.01f);
  return sum;
}
