// The update of Adam.
// args: n=4000; rate=0.001; m[n]; v[n]=rand(0.01,1.); w[n]
// fp: relaxed
// gets: znver4 x86-64-v3: vectorized, estimate
#include <math.h>
#include <stddef.h>
#include <stdint.h>

void adam_step(size_t n, float rate, const float *m, const float *v, float *w) {
  for (size_t i = 0; i < n; i++)
    w[i] -= rate * m[i] / (sqrtf(v[i]) + 1e-8f);
}
