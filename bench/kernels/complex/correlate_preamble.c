// The correlation of samples with a known preamble.
// args: n=1024; rx[2*n]; ref[2*n]; peak[2]
// fp: relaxed
// gets: znver4 x86-64-v3: vectorized, rare call, reduction, whole rows
#include <complex.h>
#include <stddef.h>
#include <stdint.h>

void correlate_preamble(size_t n, const float *rx, const float *ref, float *peak) {
  const float complex *x = (const float complex *)rx, *p = (const float complex *)ref;
  float complex acc = 0;
  for (size_t i = 0; i < n; i++)
    acc += x[i] * conjf(p[i]);
  peak[0] = crealf(acc);
  peak[1] = cimagf(acc);
}
