// An 8-bit counter whose trip count, 256, does not fit it.
// args: n=256; out[n or 256]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void full_byte_range(size_t n, int32_t *out) {
  uint8_t i = 0;
  do
    out[i] = i * i;
  while (++i != (uint8_t)n);
}
