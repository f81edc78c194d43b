// Three planes are interleaved.
// args: n=1100; r[n]; g[n]; b[n]; out[3*n]
// expect: whole rows
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void planes_to_pixels(size_t n, const uint8_t *restrict r, const uint8_t *restrict g,
                      const uint8_t *restrict b, uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    out[3 * i] = r[i];
    out[3 * i + 1] = g[i];
    out[3 * i + 2] = b[i];
  }
}
