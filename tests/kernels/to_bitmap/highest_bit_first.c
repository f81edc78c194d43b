// Bits are shifted in from the right, as in a 1-bit image.
// args: n=1100; gray[8*n]; bits[n]
// expect: outer loop, interleave group
// chosen: znver4 x86-64-v3
#include <stdint.h>

void highest_bit_first(int n, const uint8_t *restrict gray, uint8_t *restrict bits) {
  while (n-- > 0) {
    unsigned byte = 0;
    for (int k = 0; k < 8; k++)
      byte = byte << 1 | (*gray++ >= 128);
    *bits++ = byte;
  }
}
