// The upper bits of products, at shifts below, at and above 16.
// args: n=300; a[n]=pick(65535,0,rand(0,65535),rand(0,65535))
// args: b[n]=pick(-32768,32767,rand(-32768,32767),rand(-32768,32767)); x[n]; y[n]; z[n]
// gets: znver4 x86-64-v3: vectorized, cross-lane instruction
#include <stdint.h>

void high_products(int n, const uint16_t *a, const int16_t *b, uint16_t *restrict x,
                   int16_t *restrict y, uint8_t *restrict z) {
  for (int i = 0; i < n; i++) {
    x[i] = a[i] * 77 >> 9;
    y[i] = b[i] * -12345 >> 16;
    z[i] = a[i] * 50000u >> 21;
  }
}
