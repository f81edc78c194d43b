// A product scan through the output array.
// args: n=1100; x[n]=rand(0,999)*2+1; out[n+1]
// expect: forwarded, scan
// chosen: znver4 x86-64-v3
#include <stdint.h>

void running_product(int n, const uint32_t *restrict x, uint32_t *restrict out) {
  out[0] = 1;
  for (int i = 1; i < n; i++)
    out[i] = out[i - 1] * x[i];
}
