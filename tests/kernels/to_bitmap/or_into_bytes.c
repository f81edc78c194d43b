// Each comparison is ored into its byte.
// args: n=1100; x[n]; bits[(n+7)//8]
// expect: mask as bitmap
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void or_into_bytes(size_t n, const float *restrict x, uint8_t *restrict bits) {
  for (size_t i = 0; i < n; i++)
    bits[i / 8] |= (x[i] > 0) << (i % 8);
}
