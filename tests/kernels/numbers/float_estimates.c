// Each result is how far an estimate is off, in units that a few ULPs keep below the tolerance.
// args: n=1100; x[n]=pick(3e38,1e-38,1e-42) if rand(0,99)==0 else rand(0.001,999.)
// args: y[n]; z[n]
// fp: relaxed
// gets: skylake-avx512: vectorized, estimate
#include <stddef.h>
#include <stdint.h>

void float_estimates(size_t n, const float *restrict x, float *restrict y, float *restrict z) {
  for (size_t i = 0; i < n; i++)
    y[i] = 1 / __builtin_sqrtf(x[i]);
#pragma clang loop vectorize(disable)
  for (size_t i = 0; i < n; i++) {
    z[i] = (y[i] * __builtin_sqrtf(x[i]) - 1) / 1e-6f / 1000;
    y[i] = 0;
  }
}
