// Square root, absolute value, sign and fused multiply-add on doubles.
// args: n=1100; x[n]; out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <math.h>

void signed_root(int n, const double *restrict x, double *restrict out) {
  for (int i = 0; i < n; i++)
    out[i] = fma(copysign(sqrt(fabs(x[i])), x[i]), x[i], 0.25);
}
