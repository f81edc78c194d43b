// y += a x, as in BLAS.
// args: n=1000; re=0.3; im=-1.2; xs[2*n]; ys[2*n]
// gets: znver4 x86-64-v3: vectorized, rare call, whole rows
#include <complex.h>
#include <stddef.h>
#include <stdint.h>

void zaxpy(int n, double re, double im, const double *xs, double *ys) {
  const double complex a = re + im * I, *x = (const double complex *)xs;
  double complex *y = (double complex *)ys;
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}
