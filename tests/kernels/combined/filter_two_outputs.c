// A filter that keeps values and their rows.
// args: n=1100; x[n]; values[n]; rows[n]
// expect: mask count, compress
// chosen: znver4 x86-64-v3
#include <stdint.h>

int filter_two_outputs(int n, const double *restrict x, double *restrict values,
                       int32_t *restrict rows) {
  int k = 0;
  for (int i = 0; i < n; i++)
    if (x[i] > 0.2) {
      values[k] = x[i];
      rows[k] = i;
      k++;
    }
  return k;
}
