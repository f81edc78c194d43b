// Exponentials, and their sum in order.
// args: n=2000; top=8.; x[n]=rand(-8.,8.); y[n]
// fp: portable
// gets: znver4 x86-64-v3: vectorized, vector math, serial cycle
#include <math.h>
#include <stddef.h>

float softmax_terms(size_t n, float top, const float *x, float *restrict y) {
  float sum = 0;
  for (size_t i = 0; i < n; i++)
    sum += y[i] = expf(x[i] - top);
  return sum;
}
