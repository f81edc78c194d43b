// Averages two rows of bytes and brightens them, with saturation.
// args: n=8000; out[n]; a[n]; b[n]; lift=20
// gets: znver4 x86-64-v3: vectorized
#include <stddef.h>
#include <stdint.h>

void crossfade_bytes(uint8_t *restrict out, const uint8_t *restrict a, const uint8_t *restrict b,
                     size_t n, int lift) {
  for (size_t i = 0; i < n; i++) {
    uint8_t mean = (a[i] + b[i] + 1) >> 1, lit = mean + (uint8_t)lift;
    out[i] = lit < mean ? 255 : lit;
  }
}
