// Two sums pass through the fields in turn.
// args: n=1100; data[n]
// expect: rerolled
#include <stddef.h>
#include <stdint.h>

uint32_t unrolled_checksum(size_t n, const uint8_t *data) {
  uint32_t low = 1, high = 0;
  for (; n >= 4; n -= 4, data += 4)
    for (int k = 0; k < 4; k++) {
      low += data[k];
      high += low;
    }
  return high ^ low << 16;
}
