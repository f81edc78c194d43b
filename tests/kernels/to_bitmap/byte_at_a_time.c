// An inner loop of eight builds each byte.
// args: n=1100; a[8*n]; b[8*n]; bits[n]
// expect: mask as bitmap
// gets: znver4 x86-64-v3: packed
#include <stddef.h>
#include <stdint.h>

void byte_at_a_time(size_t n, const int16_t *restrict a, const int16_t *restrict b,
                    uint8_t *restrict bits) {
  for (size_t i = 0; i < n; i++) {
    uint8_t byte = 0;
    for (int k = 0; k < 8; k++)
      byte |= (a[8 * i + k] < b[8 * i + k]) << k;
    bits[i] = byte;
  }
}
