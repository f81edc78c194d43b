// Two bytes a turn, without restrict.
// args: n=1100; x[2*n]; y[2*n]
// gets: znver4 x86-64-v3: vectorized, rerolled
#include <stdint.h>

void pairs_of_bytes(unsigned long n, const uint8_t *x, uint8_t *y) {
  while (n--) {
    *y++ = *x++ ^ 0x5a;
    *y++ = *x++ ^ 0x5a;
  }
}
