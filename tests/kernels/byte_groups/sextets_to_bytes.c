// Four 6-bit values are packed into three bytes.
// args: n=1100; in[4*n]=rand(0,63); out[3*n]
// expect: interleave group
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void sextets_to_bytes(size_t n, const uint8_t *restrict in, uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    uint32_t word = in[4 * i] << 18 | in[4 * i + 1] << 12 | in[4 * i + 2] << 6 | in[4 * i + 3];
    out[3 * i] = word >> 16;
    out[3 * i + 1] = word >> 8;
    out[3 * i + 2] = word;
  }
}
