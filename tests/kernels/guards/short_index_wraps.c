// A 16-bit index wraps in the middle of some calls.
// args: n=1100; start=pick(9,65535-n//2); ring[65536]=i%251; out[n]
// expect: split range
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void short_index_wraps(size_t n, uint16_t start, const uint8_t *restrict ring,
                       uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = ring[start++] + 1;
}
