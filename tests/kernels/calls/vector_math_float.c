// Several libmvec functions on floats.
// args: n=1100; x[n]=rand(.1,3.); out[n]
// fp: relaxed
// expect: vector math
// chosen: znver4 x86-64-v3
#include <math.h>
#include <stddef.h>

void vector_math_float(size_t n, const float *restrict x, float *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = expf(-x[i]) * sinf(x[i]) + logf(x[i]) + tanhf(x[i]);
}
