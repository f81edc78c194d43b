// A stride.
// args: n=2000; stride=3; pixels[3*n]; out[n]
// const: stride=3
#include <stdint.h>

void channel(long n, long stride, const uint8_t *restrict pixels, uint8_t *restrict out) {
  for (long i = 0; i < n; i++)
    out[i] = pixels[i * stride];
}
