// One stage of a transform, written with C's complex type.
// args: n=512; top[2*n]; bottom[2*n]; twiddle[2*n]; sums[2*n]; differences[2*n]
// gets: znver4 x86-64-v3: vectorized, rare call, whole rows
#include <complex.h>
#include <stddef.h>

void complex_butterfly(size_t n, const float *top, const float *bottom, const float *twiddle,
                       float *sums, float *differences) {
  const float complex *a = (const float complex *)top, *b = (const float complex *)bottom;
  const float complex *w = (const float complex *)twiddle;
  float complex *s = (float complex *)sums, *d = (float complex *)differences;
  for (size_t i = 0; i < n; i++) {
    float complex t = w[i] * b[i];
    s[i] = a[i] + t;
    d[i] = a[i] - t;
  }
}
