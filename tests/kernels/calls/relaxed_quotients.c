// Relaxed quotients are still right where the square of the divisor is too large or too small.
// args: n=300; scale[n]=pick(1e30,1e-30,1e-20,1e-40) if rand(0,20)==0 else 1.; a[2*n]; y[2*n]
// args: b[2*n]=0. if rand(0,30)==0 else rand(1.,2.)
// fp: relaxed
// gets: znver4 x86-64-v3: vectorized, rare call
#include <stddef.h>
#include <stdint.h>

typedef float _Complex __attribute__((may_alias)) number;

void relaxed_quotients(size_t n, const float *restrict scale, const float *restrict a,
                       const float *restrict b, float *restrict y) {
  for (size_t i = 0; i < n; i++)
    ((number *)y)[i] = ((const number *)a)[i] * scale[i] / (((const number *)b)[i] * scale[i]);
}
