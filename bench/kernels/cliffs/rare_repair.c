// Costly work on the rare element that is out of range.
// args: n=4000; x[n]=9.0 if i%997==5 else rand(0.,1.); a[n]; b[n]; c[n]
// gets: znver4 x86-64-v3: vectorized, masked store
#include <math.h>
#include <stddef.h>

void rare_repair(size_t n, const float *restrict x, float *restrict a, float *restrict b,
                 float *restrict c) {
  for (size_t i = 0; i < n; i++)
    if (x[i] > 2) {
      a[i] = b[i] / x[i];
      b[i] = c[i] / (x[i] + 1);
      c[i] = sqrtf(x[i]);
    }
}
