// Each byte holds two values, and the first may be either of them.
// args: n=1100; from=n%3; packed[(n+1)//2]; out[n]
// expect: repeated elements
#include <stdint.h>

void nibbles_from(int n, int from, const uint8_t *packed, uint8_t *restrict out) {
  for (int i = from; i < n; i++)
    out[i] = packed[i >> 1] >> (i & 1) * 4 & 15;
}
