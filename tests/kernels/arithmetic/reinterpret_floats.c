// Floats are handled as bits through memcpy.
// args: n=1100; x[n]; out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>
#include <string.h>

void reinterpret_floats(size_t n, const float *restrict x, uint16_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    uint32_t bits;
    memcpy(&bits, x + i, sizeof bits);
    out[i] = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
}
