// The reflection coefficient of each complex load.
// args: n=1000; line=50.0; loads[2*n]=rand(1.,100.); gamma[2*n]
// fp: relaxed
// gets: znver4 x86-64-v3: vectorized, interleave group, rare call, whole rows
#include <complex.h>
#include <stddef.h>

void complex_reflection(size_t n, float line, const float *loads, float *gamma) {
  const float complex *z = (const float complex *)loads;
  float complex *out = (float complex *)gamma;
  for (size_t i = 0; i < n; i++)
    out[i] = (z[i] - line) / (z[i] + line);
}
