// A float induction, which relaxed rules let the vectorizer compute directly.
// args: n=1100; step=.01; out[n]
// fp: relaxed
// expect: scan
// chosen: znver4 x86-64-v3
#include <stddef.h>

void float_ramp(size_t n, float step, float *out) {
  float t = -1;
  for (size_t i = 0; i < n; i++, t += step)
    out[i] = t * t;
}
