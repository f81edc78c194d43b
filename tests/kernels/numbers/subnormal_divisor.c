// The inverse of this divisor would be infinite.
// args: n=1100; d=1e-40; x[n]=rand(1.,9.)*1e-38; y[n]; z[n]
// fp: relaxed
// gets: znver4 x86-64-v3: vectorized, product with inverse
#include <stddef.h>
#include <stdint.h>

void subnormal_divisor(size_t n, float d, const float *restrict x, float *restrict y,
                       float *restrict z) {
  for (size_t i = 0; i < n; i++) {
    y[i] = x[i] / d;
    z[i] = x[i] / (d * 1e3f);
  }
}
