// A key of four bytes repeats, by remainder.
// args: n=1100; key[4]; data[n]
// expect: periodic index, table in registers
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void four_byte_mask(uint8_t *data, size_t n, const uint8_t *key) {
  for (size_t i = 0; i < n; i++)
    data[i] ^= key[i % 4];
}
