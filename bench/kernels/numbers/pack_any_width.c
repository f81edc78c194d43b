// Packs integers at a bit width that is given at run time.
// args: n=4000; width=11; in[n]=rand(0,2047); out[n*width//32+2]
// gets: znver4 x86-64-v3: scalar
#include <stddef.h>
#include <stdint.h>

size_t pack_any_width(size_t n, unsigned width, const uint32_t *restrict in,
                      uint32_t *restrict out) {
  uint64_t buffer = 0;
  unsigned held = 0;
  size_t words = 0;
  for (size_t i = 0; i < n; i++) {
    buffer |= (uint64_t)in[i] << held;
    held += width;
    if (held >= 32) {
      out[words++] = (uint32_t)buffer;
      buffer >>= 32;
      held -= 32;
    }
  }
  if (held)
    out[words++] = (uint32_t)buffer;
  return words;
}
