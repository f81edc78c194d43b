// Four constant doubles.
// args: n=1100; code[n]; out[n]
// expect: reversed access, table in registers
// chosen: znver4
#include <stdint.h>

void double_levels(int n, const int64_t *restrict code, double *restrict out) {
  const double level[4] = {-3, -1, 1.5, 3.25};
  for (int i = n - 1; i >= 0; i--)
    out[i] *= level[code[i] & 3];
}
