// A circular convolution wraps its index once for each tap.
// args: n=300; taps=5; x[n]; weight[5]; out[n]
// expect: adjacent within borders, outer loop
#include <stddef.h>

void circular_filter(size_t n, size_t taps, const double *restrict x, const double *restrict weight,
                     double *restrict out) {
  for (size_t i = 0; i < n; i++) {
    double sum = 0;
    for (size_t k = 0; k < taps; k++)
      sum += x[(i + k) % n] * weight[k];
    out[i] = sum;
  }
}
