// Shifts unsigned words by more than 16-bit lanes allow.
// args: n=600; s=16; x[n]=rand(0,65535); y[n]
// gets: znver4 x86-64-v3: vectorized
#include <stdint.h>

void long_unsigned_shift(int64_t n, int s, const uint16_t *x, uint16_t *y) {
  for (const uint16_t *end = x + n; x != end;)
    *y++ = *x++ >> s;
}
