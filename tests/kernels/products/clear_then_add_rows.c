// Row, depth, column order. The loop that clears a row is split off.
// args: n=35; a[n*n]; b[n*n]; c[n*n]
// expect: unroll and jam, interchange, distribution
#include <stddef.h>

void clear_then_add_rows(size_t n, const double *a, const double *b, double *c) {
  for (size_t i = 0; i < n; i++) {
    for (size_t j = 0; j < n; j++)
      c[i * n + j] = 0;
    for (size_t k = 0; k < n; k++) {
      double factor = a[i * n + k];
      for (size_t j = 0; j < n; j++)
        c[i * n + j] += factor * b[k * n + j];
    }
  }
}
