// Bits become bytes, highest bit first.
// args: n=1100; bits[(n+7)//8]; out[n]
// expect: bitmap as mask
// chosen: znver4 x86-64-v3
#include <stdint.h>

void unpack_high_first(unsigned n, const uint8_t *bits, uint8_t *out) {
  for (unsigned i = 0; i < n; i++)
    out[i] = bits[i >> 3] & (0x80 >> (i & 7)) ? 255 : 0;
}
