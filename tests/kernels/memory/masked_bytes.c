// A masked byte load and a masked 16-bit store.
// args: n=1100; flag[n]; x[n]; out[n]
// expect: masked load, masked store
// chosen: znver4
#include <stdint.h>

void masked_bytes(unsigned n, const int32_t *flag, const int8_t *x, int16_t *restrict out) {
  for (unsigned i = 0; i < n; i++)
    if (flag[i] > 0)
      out[i] = x[i] * 5;
}
