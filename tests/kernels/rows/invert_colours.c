// args: n=1100; in[4*n]; out[4*n]
// gets: znver4 x86-64-v3: vectorized, whole rows
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void invert_colours(size_t n, const uint8_t *restrict in, uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    for (int c = 0; c < 3; c++)
      out[4 * i + c] = 255 - in[4 * i + c];
    out[4 * i + 3] = in[4 * i + 3];
  }
}
