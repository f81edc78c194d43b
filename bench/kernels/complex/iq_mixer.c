// Mixes samples with a local oscillator, and applies a gain.
// args: n=2000; gain=0.7; in[2*n]; lo[2*n]; out[2*n]
// gets: znver4 x86-64-v3: vectorized, rare call, whole rows
#include <complex.h>
#include <stddef.h>
#include <stdint.h>

void iq_mixer(size_t n, float gain, const float *in, const float *lo, float *out) {
  const float complex *x = (const float complex *)in, *osc = (const float complex *)lo;
  float complex *y = (float complex *)out;
  for (size_t i = 0; i < n; i++)
    y[i] = gain * x[i] * conjf(osc[i]);
}
