// Bytes, whose first step may have up to 63 lanes.
// args: n=2203; a[n]; b[n]; out[n]
// expect: vectorized
#include <stddef.h>
#include <stdint.h>

void clipped_bytes(size_t n, const uint8_t *a, const uint8_t *b, uint8_t *out) {
  for (size_t i = 0; i < n; i++)
    out[i] = a[i] + b[i] > 255 ? 255 : a[i] + b[i];
}
