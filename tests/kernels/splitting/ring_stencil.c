// Both neighbours wrap around, with unsigned indices.
// args: n=1100; x[n]; out[n]
// expect: split range
#include <stddef.h>

void ring_stencil(size_t n, const double *x, double *out) {
  for (size_t i = 0; i < n; i++)
    out[i] = x[(i + n - 1) % n] - 2 * x[i] + x[(i + 1) % n];
}
