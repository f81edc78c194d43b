// The returned value is a join of two branches.
// args: n=1100; a[n]; b[n]
// expect: masked store
// chosen: znver4 x86-64-v3
#include <stddef.h>

float blend_after_loop(size_t n, const float *restrict a, float *restrict b) {
  float v = 0;
  for (size_t i = 0; i < n; i++)
    if (a[i] > 0) {
      v = b[i];
      b[i] = a[i];
    } else
      v = -a[i];
  return v;
}
