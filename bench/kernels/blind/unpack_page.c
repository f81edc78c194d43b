// Reads integers of a few bits each, and adds the base of their page.
// args: n=2048; bits=11; packed[n*bits//8+8]; base=1000; out[n]
// gets: znver4 x86-64-v3: vectorized, window, gather
#include <stddef.h>
#include <stdint.h>
#include <string.h>

void unpack_page(const uint8_t *packed, int bits, uint32_t base, uint32_t *out, size_t n) {
  uint32_t mask = (1u << bits) - 1;
  for (size_t i = 0; i < n; i++) {
    size_t bit = i * bits;
    uint32_t word;
    memcpy(&word, packed + bit / 8, sizeof word);
    out[i] = base + (word >> bit % 8 & mask);
  }
}
