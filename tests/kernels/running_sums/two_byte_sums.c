// Two 8-bit sums that wrap.
// args: n=1100; data[n]
// expect: sum of running sums
// chosen: znver4 x86-64-v3
#include <stdint.h>

unsigned two_byte_sums(const uint8_t *data, int n) {
  uint8_t low = 0, high = 0;
  for (int i = 0; i < n; i++) {
    low += data[i];
    high += low;
  }
  return high << 8 | low;
}
