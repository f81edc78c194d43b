// A filter with complex taps.
// args: n=500; taps=12; in[2*(n+taps)]; h[2*taps]; out[2*n]
// gets: znver4: vectorized, outer loop, interleave group, rare call
// gets: x86-64-v3: vectorized, outer loop, rare call, whole rows
#include <complex.h>
#include <stddef.h>
#include <stdint.h>

void complex_fir(size_t n, size_t taps, const float *restrict in, const float *restrict h,
                 float *restrict out) {
  const float complex *x = (const float complex *)in, *c = (const float complex *)h;
  float complex *y = (float complex *)out;
  for (size_t i = 0; i < n; i++) {
    float complex acc = 0;
    for (size_t k = 0; k < taps; k++)
      acc += c[k] * x[i + k];
    y[i] = acc;
  }
}
