// Divides products of bytes by constants, and stores them beside a constant byte.
// args: n=300; a[n]; b[n]; y[4*n]
// gets: znver4 x86-64-v3: vectorized, byte map
#include <stdint.h>

void divided_channels(int n, const uint8_t *a, const uint8_t *b, uint8_t *restrict y) {
  for (int i = 0; i < n; i++, y += 4) {
    y[0] = a[i] * b[i] / 255;
    y[1] = (a[i] - b[i]) * 9 / 7;
    y[2] = (a[i] + b[i]) % 100;
    y[3] = 77;
  }
}
