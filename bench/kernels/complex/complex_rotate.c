// Multiplies double-precision samples by one complex factor, in place.
// args: n=1000; re=0.6; im=0.8; samples[2*n]
// gets: znver4 x86-64-v3: vectorized, rare call, whole rows
#include <complex.h>
#include <stddef.h>

void complex_rotate(size_t n, double re, double im, double *samples) {
  double complex *z = (double complex *)samples, factor = re + im * I;
  for (size_t i = 0; i < n; i++)
    z[i] *= factor;
}
