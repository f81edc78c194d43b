// A dot product of a difference with itself.
// args: n=1100; a[n]; b[n]
// expect: dot product
// chosen: znver4 x86-64-v3
#include <stdint.h>

uint32_t squared_error(unsigned n, const uint8_t *a, const uint8_t *b) {
  uint32_t sum = 0;
  for (unsigned i = 0; i < n; i++) {
    int d = a[i] - b[i];
    sum += d * d;
  }
  return sum;
}
