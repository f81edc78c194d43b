// Casts between integers and floats of each size and sign.
// args: n=1100; x[n]=rand(0,2**32-1); y[n]=rand(-1e12,1e12); narrow[n]; wide[n]
// expect: vectorized
// chosen: znver4
#include <stdint.h>

void convert_both_ways(unsigned n, const uint32_t *restrict x, const double *restrict y,
                       float *restrict narrow, int64_t *restrict wide) {
  for (unsigned i = 0; i < n; i++) {
    narrow[i] = (float)x[i] + (float)y[i];
    wide[i] = (int64_t)y[i] + (uint64_t)(float)x[i];
  }
}
