// Swaps two channels of pixels that lie a run-time pitch apart.
// args: n=400; pitch=11; in[pitch*n]; out[4*n]
// expect: fields in words, gather
#include <stdint.h>

void pitched_pixels(int n, int pitch, const uint8_t *in, uint8_t *out) {
  for (int i = 0; i < n; i++, in += pitch, out += 4) {
    uint8_t r = in[0], g = in[1], b = in[2], a = in[3];
    out[0] = b, out[1] = g, out[2] = r, out[3] = a;
  }
}
