// The uniform address is valid only if some lane needs it.
// args: n=1100; size=rand(0,1); x[n]=rand(-9,9*size); scale[size]; out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void uniform_load_under_mask(size_t n, const int32_t *restrict x, const int32_t *restrict scale,
                             int32_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = x[i] > 0 ? x[i] * *scale : 0;
}
