// A Wiener filter on a spectrum.
// args: n=1025; noise=0.01; spectrum[2*n]; response[2*n]; out[2*n]
// gets: znver4 x86-64-v3: vectorized, interleave group, rare call, whole rows
#include <complex.h>
#include <stddef.h>
#include <stdint.h>

void wiener_deconvolve(size_t n, double noise, const double *spectrum, const double *response,
                       double *out) {
  const double complex *s = (const double complex *)spectrum;
  const double complex *h = (const double complex *)response;
  for (size_t i = 0; i < n; i++) {
    double power = creal(h[i] * conj(h[i]));
    ((double complex *)out)[i] = s[i] * conj(h[i]) / (power + noise);
  }
}
