// Counts the bit-packed codes below a limit.
// args: n=4000; width=7; limit=40; packed[n*width//8+8]
// gets: znver4 x86-64-v3: vectorized, window, gather, mask count
#include <stddef.h>
#include <stdint.h>
#include <string.h>

size_t scan_packed(size_t n, int width, uint32_t limit, const uint8_t *packed) {
  size_t count = 0, bit = 0;
  for (size_t i = 0; i < n; i++, bit += width) {
    uint64_t word;
    memcpy(&word, packed + (bit >> 3), 8);
    count += ((word >> (bit & 7)) & ((1ull << width) - 1)) < limit;
  }
  return count;
}
