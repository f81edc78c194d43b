// A Q31 gain, with rounding.
// args: n=4000; gain=1518500250; x[n]=rand(-2**31,2**31-1)
// gets: znver4 x86-64-v3: vectorized
#include <stddef.h>
#include <stdint.h>

void q31_gain(size_t n, int32_t gain, int32_t *x) {
  for (size_t i = 0; i < n; i++)
    x[i] = (int32_t)(((int64_t)x[i] * gain + (1LL << 30)) >> 31);
}
