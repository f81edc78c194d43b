// An update of the lower triangle, with a sum that spans several tiles.
// args: n=18; depth=260; a[depth*n]; c[n*n]
// expect: unroll and jam
#include <stddef.h>

void lower_triangle(size_t n, size_t depth, const double *restrict a, double *restrict c) {
  for (size_t p = 0; p < n; p++)
    for (size_t q = 0; q <= p; q++) {
      double sum = c[p * n + q];
      for (size_t k = 0; k < depth; k++)
        sum -= a[k * n + p] * a[k * n + q];
      c[p * n + q] = sum;
    }
}
