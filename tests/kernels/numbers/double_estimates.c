// Each result is how far an estimate is off, in units that a few ULPs keep below the tolerance.
// args: n=1100
// args: x[n]=pick(1e308,1e-300*1e-9,1e-300*1e-20,1e50) if rand(0,99)==0 else rand(0.001,999.)
// args: y[n]; z[n]
// fp: relaxed
// gets: skylake-avx512: vectorized, estimate
#include <stddef.h>
#include <stdint.h>

void double_estimates(size_t n, const double *restrict x, double *restrict y, double *restrict z) {
  for (size_t i = 0; i < n; i++)
    y[i] = 1 / __builtin_sqrt(x[i]);
#pragma clang loop vectorize(disable)
  for (size_t i = 0; i < n; i++) {
    z[i] = (y[i] * __builtin_sqrt(x[i]) - 1) / 1e-15 / 1000;
    y[i] = 0;
  }
}
