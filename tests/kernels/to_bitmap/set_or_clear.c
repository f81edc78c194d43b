// Each bit is set or cleared, and those past the end are kept.
// args: n=1100; x[n]; bits[(n+7)//8]
// expect: mask as bitmap
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void set_or_clear(size_t n, const int64_t *restrict x, uint8_t *restrict bits) {
  for (size_t i = 0; i < n; i++)
    if (x[i] > 0)
      bits[i >> 3] |= 1 << (i & 7);
    else
      bits[i >> 3] &= ~(1 << (i & 7));
}
