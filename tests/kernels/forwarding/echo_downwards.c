// A downward loop reloads what it stored twelve iterations earlier.
// args: n=1100; x[n]; y[n+12]
// expect: forwarded
#include <stdint.h>

void echo_downwards(long n, const uint16_t *restrict x, uint16_t *restrict y) {
  for (long i = n - 1; i >= 0; i--)
    y[i] = x[i] ^ y[i + 12] >> 1;
}
