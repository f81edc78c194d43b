// A relaxed float sum and a count skip NaN.
// args: n=1100; x[n]=pick(nan,rand(0.,9.))
// fp: relaxed
// expect: mask count, reduction
// chosen: znver4 x86-64-v3
#include <math.h>
#include <stddef.h>

double mean_of_numbers(size_t n, const double *x) {
  double sum = 0;
  size_t count = 0;
  for (size_t i = 0; i < n; i++) {
    if (isnan(x[i]))
      continue;
    sum += x[i];
    count++;
  }
  return count ? sum / count : 0;
}
