// Types: bytes, shorts, floats and doubles in one statement.
// args: n=4000; quality[n]; raw[n]; scale[n]; out[n]
// gets: znver4 x86-64-v3: vectorized
#include <stddef.h>
#include <stdint.h>

void mixed_widths(size_t n, const uint8_t *restrict quality, const int16_t *restrict raw,
                  const float *restrict scale, double *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = quality[i] > 20 ? (double)(raw[i] * scale[i]) / 3 : 0;
}
