// One dot product for each column, summed in memory and without restrict.
// args: n=128; a[n*n]; x[n]; y[n]
// gets: znver4 x86-64-v3: vectorized, outer loop
#include <stddef.h>

void vector_times_matrix(size_t n, const double *a, const double *x, double *y) {
  for (size_t c = 0; c < n; c++) {
    y[c] = 0;
    for (size_t r = 0; r < n; r++)
      y[c] += x[r] * a[r * n + c];
  }
}
