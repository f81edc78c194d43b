// A constant table of period two.
// args: n=1100; x[n]; out[n]
// expect: periodic index, table in registers
// chosen: znver4
#include <stddef.h>

void alternating_signs(size_t n, const double *restrict x, double *restrict out) {
  static const double sign[] = {1, -1};
  for (size_t i = 0; i < n; i++)
    out[i] = x[i] * sign[i & 1];
}
