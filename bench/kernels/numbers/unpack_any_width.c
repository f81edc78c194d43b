// Unpacks integers of a bit width given at run time, up to 25, from a padded stream.
// args: n=4000; width=11; out[n]; packed[n*width//8+4]
// gets: znver4 x86-64-v3: vectorized, window, gather
#include <stddef.h>
#include <stdint.h>
#include <string.h>

void unpack_any_width(uint32_t *restrict out, const uint8_t *restrict packed, size_t n,
                      unsigned width) {
  uint32_t keep = (1u << width) - 1;
  for (size_t i = 0; i < n; i++) {
    size_t bit = i * width;
    uint32_t word;
    memcpy(&word, packed + bit / 8, 4);
    out[i] = word >> bit % 8 & keep;
  }
}
