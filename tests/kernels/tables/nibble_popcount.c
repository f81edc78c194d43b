// A constant table of 16 bytes, used twice.
// args: n=1100; x[n]; out[n]
// expect: table in registers
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void nibble_popcount(size_t n, const uint8_t *x, uint8_t *out) {
  static const uint8_t ones[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
  for (size_t i = 0; i < n; i++)
    out[i] = ones[x[i] & 15] + ones[x[i] >> 4];
}
