// An activation function.
// args: n=2000; x[n]=rand(-4.,4.); y[n]
// fp: portable
// gets: znver4 x86-64-v3: vectorized, vector math
#include <math.h>
#include <stddef.h>

void gelu_by_erf(size_t n, const float *x, float *y) {
  for (size_t i = 0; i < n; i++)
    y[i] = 0.5f * x[i] * (1 + erff(x[i] * 0.70710678f));
}
