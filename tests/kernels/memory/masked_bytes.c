// A masked byte load and a masked 16-bit store.
// args: n=1100; flag[n]; x[n]; out[n]
#include <stdint.h>

void masked_bytes(unsigned n, const int32_t *flag, const int8_t *x, int16_t *restrict out) {
  for (unsigned i = 0; i < n; i++)
    if (flag[i] > 0)
      out[i] = x[i] * 5;
}
