// Flags the 7-bit values whose bits repeat every two places.
// args: n=8000; out[n]; in[n]=rand(0,255)
// reference: unoptimized
#include <stddef.h>
#include <stdint.h>

void repeats_by_two(uint8_t *restrict out, const uint8_t *restrict in, size_t n) {
  for (size_t i = 0; i < n; i++) {
    unsigned _BitInt(7) v = (unsigned _BitInt(7))in[i];
    out[i] = (unsigned _BitInt(7))(v << 2) == (unsigned _BitInt(7))(v & (unsigned _BitInt(7))0x7c);
  }
}
