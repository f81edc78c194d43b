// Under strict rules each lane calls the scalar function.
// args: n=1100; x[n]; out[n]
// expect: replication
#include <math.h>
#include <stddef.h>

void strict_math(size_t n, const double *restrict x, double *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = 2 * exp(x[i]) + x[i];
}
