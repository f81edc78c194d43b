// The accumulator is one byte and wraps.
// args: n=1100; data[n]
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

uint8_t byte_checksum(const uint8_t *data, size_t n) {
  uint8_t sum = 1;
  while (n--)
    sum += *data++;
  return sum;
}
