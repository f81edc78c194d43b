// A filter that adds one tap at a time to all outputs.
// args: n=300; taps=7; h[taps]; x[n+taps]; y[n]
// expect: interchange, outer loop
#include <stddef.h>

void taps_outermost(size_t n, size_t taps, const float *h, const float *x, float *y) {
  for (size_t k = 0; k < taps; k++)
    for (size_t i = 0; i < n; i++)
      y[i] += h[k] * x[i + k];
}
