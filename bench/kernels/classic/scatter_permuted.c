// Indirect addressing: a scatter through a permutation.
// args: n=4000; place[n]=i*4099%n; x[n]; y[n]; out[n]
// gets: znver4 x86-64-v3: vectorized, scatter
#include <stdint.h>

void scatter_permuted(int n, const int32_t *restrict place, const float *restrict x,
                      const float *restrict y, float *restrict out) {
  for (int i = 0; i < n; i++)
    out[place[i]] = x[i] / (2 + y[i]);
}
