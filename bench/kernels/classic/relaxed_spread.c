// Reductions: a guarded sum and a maximum under relaxed rules.
// args: n=4000; x[n]
// fp: relaxed
// gets: znver4 x86-64-v3: vectorized, reduction
#include <math.h>

float relaxed_spread(int n, const float *x) {
  float gains = 0, peak = 0;
  for (int i = 0; i < n; i++) {
    if (x[i] > 0)
      gains += x[i];
    if (fabsf(x[i]) > peak)
      peak = fabsf(x[i]);
  }
  return gains / (1 + peak);
}
