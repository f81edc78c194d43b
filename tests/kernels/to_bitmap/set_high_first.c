// args: n=1100; x[n]; bits[(n+7)//8]
// expect: mask as bitmap
// chosen: znver4 x86-64-v3
#include <stdint.h>

void set_high_first(unsigned n, const uint8_t *x, uint8_t *bits) {
  for (unsigned i = 0; i < n; i++)
    if (x[i] > 200)
      bits[i >> 3] |= 0x80 >> (i & 7);
}
