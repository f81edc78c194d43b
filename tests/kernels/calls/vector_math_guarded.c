// A libmvec call under a condition, with bad arguments in the idle lanes.
// args: n=1100; x[n]=pick(0.,rand(-3.,3.)); out[n]
// fp: relaxed
// expect: vector math, masked store
// chosen: znver4 x86-64-v3
#include <math.h>
#include <stddef.h>

void vector_math_guarded(size_t n, const float *restrict x, float *restrict out) {
  for (size_t i = 0; i < n; i++)
    if (x[i] > 0.01f)
      out[i] = x[i] * logf(x[i]);
}
