// Float sums and a product under relaxed rules.
// args: n=1100; x[n]; out[3]
// fp: relaxed
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>

void relaxed_moments(size_t n, const double *restrict x, double *restrict out) {
  double sum = 0, squares = 0, product = 1;
  for (size_t i = 0; i < n; i++) {
    sum += x[i];
    squares += x[i] * x[i];
    product *= 1 + x[i] / 64;
  }
  out[0] = sum;
  out[1] = squares;
  out[2] = product;
}
