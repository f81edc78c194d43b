// Two sums for each column, of more columns than one tile has.
// args: n=1100; rows=37; a[rows*n]; variance[n]
// expect: cache tiles
#include <stddef.h>

void wide_moments(size_t n, size_t rows, const double *restrict a, double *restrict variance) {
  for (size_t c = 0; c < n; c++) {
    double sum = 0, squares = 0;
    for (size_t r = 0; r < rows; r++) {
      sum += a[r * n + c];
      squares += a[r * n + c] * a[r * n + c];
    }
    variance[c] = squares / rows - sum * sum / rows / rows;
  }
}
