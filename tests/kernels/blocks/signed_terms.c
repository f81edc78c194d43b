// A sum in which terms are subtracted, some of them twice over.
// args: a[72]; b[40]; c[8]
// gets: znver4 x86-64-v3: packed
#include <stdint.h>

int signed_terms(const uint8_t *a, const uint8_t *b, const int16_t *c) {
  int total = c[0] - a[71];
  for (int y = 0; y < 4; y++, a += 16, b += 8)
    total += a[0] + a[1] + a[2] + a[3] - (b[0] + b[1] - (c[2 * y] - b[2]) + b[3]);
  return 5 - total;
}
