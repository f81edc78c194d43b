// Parses fields of digits that all have one width.
// args: n=500; width=6; text[n*width]=rand(48,57); out[n]
// gets: znver4 x86-64-v3: vectorized, length guard, outer loop, gather, polynomial reduction
#include <stdint.h>

void parse_digits(const uint8_t *text, int width, uint32_t *out, int n) {
  for (int row = 0; row < n; row++) {
    uint32_t value = 0;
    for (int k = 0; k < width; k++)
      value = value * 10 + (text[row * width + k] - '0');
    out[row] = value;
  }
}
