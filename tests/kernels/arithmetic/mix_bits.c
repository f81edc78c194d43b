// Shifts, rotates and multiplies on 64-bit lanes.
// args: n=1100; x[n]=rand(0,2**64-1); out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void mix_bits(size_t n, const uint64_t *restrict x, uint64_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    uint64_t h = x[i];
    h = (h ^ h >> 31) * 0x9e3779b97f4a7c15u;
    out[i] = (h << 13 | h >> 51) + ~x[i];
  }
}
