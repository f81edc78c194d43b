// The check passes up to n=40, and fails at a different place for each larger size.
// args: n=70; m=9; size=360; a[n*m]; x[m]; y[n]
// expect: bounds guard, outer loop
// chosen: znver4 x86-64-v3
#include <stddef.h>

size_t checked_columns(size_t n, size_t m, size_t size, const float *a, const float *x, float *y) {
  for (size_t i = 0; i < n; i++) {
    float total = 0;
    for (size_t j = 0; j < m; j++) {
      if (j * n + i >= size)
        return j * n + i;
      total += a[j * n + i] * x[j];
    }
    y[i] = total;
  }
  return 0;
}
