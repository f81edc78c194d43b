// Shifts words by the most that 16-bit lanes allow.
// args: n=600; s=15; x[n]=pick(-32768,32767,rand(-32768,32767),rand(-32768,32767)); y[n]
// gets: znver4 x86-64-v3: vectorized
#include <stdint.h>

void short_shift(int64_t n, int s, const int16_t *x, int16_t *y) {
  for (const int16_t *end = x + n; x != end;)
    *y++ = *x++ >> s;
}
