// Indirect addressing: a gather feeds a relaxed sum.
// args: n=4000; column[n]=rand(0,1999); value[n]; dense[2000]
// fp: relaxed
// gets: znver4 x86-64-v3: vectorized, gather, reduction
#include <stdint.h>

double sparse_dot(int n, const int32_t *column, const double *value, const double *dense) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += value[i] * dense[column[i]];
  return sum;
}
