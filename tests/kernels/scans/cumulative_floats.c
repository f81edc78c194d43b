// A float sum scan under relaxed rules.
// args: n=1100; x[n]; out[n]
// fp: relaxed
// expect: scan
// chosen: znver4 x86-64-v3
#include <stddef.h>

void cumulative_floats(size_t n, const float *restrict x, float *restrict out) {
  float sum = 0;
  for (size_t i = 0; i < n; i++)
    out[i] = sum += x[i];
}
