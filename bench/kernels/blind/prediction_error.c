// What is left of each sample after a linear prediction from those before it.
// args: n=1024; order=6; samples[n+order]=rand(-20000,20000); weights[order]=rand(-900,900)
// args: shift=10; residual[n]
// overlap: never
// gets: znver4 x86-64-v3: vectorized, outer loop
#include <stdint.h>

void prediction_error(const int32_t *samples, const int32_t *weights, int order, int shift,
                      int32_t *residual, int n) {
  for (int i = 0; i < n; i++) {
    int64_t guess = 0;
    for (int k = 0; k < order; k++)
      guess += (int64_t)weights[k] * samples[i + order - 1 - k];
    residual[i] = samples[i + order] - (int32_t)(guess >> shift);
  }
}
