// Equalizes OFDM carriers by the channel estimate.
// args: n=1200; rx[2*n]; channel[2*n]=rand(0.2,1.)*pick(-1,1); out[2*n]
// gets: znver4 x86-64-v3: vectorized, rare call, whole rows
#include <complex.h>
#include <stddef.h>
#include <stdint.h>

void zero_forcing(size_t n, const float *rx, const float *channel, float *out) {
  const float complex *y = (const float complex *)rx, *h = (const float complex *)channel;
  float complex *x = (float complex *)out;
  for (size_t i = 0; i < n; i++)
    x[i] = y[i] / h[i];
}
