// Control flow: a root and a division under a branch.
// args: n=2000; b[n]; c[n]; root[n]
// gets: znver4 x86-64-v3: vectorized, masked store
#include <math.h>

void quadratic_roots(int n, const double *restrict b, const double *restrict c,
                     double *restrict root) {
  for (int i = 0; i < n; i++) {
    double d = b[i] * b[i] - 4 * c[i];
    if (d > 0)
      root[i] = 2 * c[i] / (-b[i] - copysign(sqrt(d), b[i]));
  }
}
