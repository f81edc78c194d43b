// args: n=1100; x[n]; bits[(n+7)//8]
// expect: mask as bitmap
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void flip_to_match(size_t n, const int32_t *restrict x, uint8_t *restrict bits) {
  for (size_t i = 0; i < n; i++)
    bits[i / 8] ^= (uint8_t)(-(uint8_t)(x[i] > 0) ^ bits[i / 8]) & (1 << i % 8);
}
