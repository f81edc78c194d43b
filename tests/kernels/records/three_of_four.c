// Changes three bytes of each pixel in place, and never writes the fourth.
// args: n=600; p[4*n-1 if n else 0]
// expect: vectorized
#include <stddef.h>
#include <stdint.h>

void three_of_four(size_t n, uint8_t *p) {
  for (size_t i = 0; i < n; i++) {
    p[4 * i] += 3;
    p[4 * i + 1] ^= 85;
    p[4 * i + 2] >>= 1;
  }
}
