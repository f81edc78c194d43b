// The expanded values are used in arithmetic, and the arrays may overlap.
// args: n=1100; x[n]; extra[n]
// expect: mask count, expand, masked store
// chosen: znver4
#include <stddef.h>

size_t add_sparse_terms(size_t n, double *x, const double *extra) {
  size_t k = 0;
  for (size_t i = 0; i < n; i++)
    if (x[i] > 0.3) {
      x[i] = x[i] * 2 + extra[k];
      k++;
    }
  return k;
}
