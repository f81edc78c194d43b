// Copies each byte three times by a product, beside a constant.
// args: n=300; x[n]; y[n]
// gets: znver4 x86-64-v3: vectorized
#include <stdint.h>

void gray_to_words(int n, const uint8_t *x, uint32_t *y) {
  for (int i = 0; i < n; i++)
    y[i] = x[i] * 0x010101u + 0x7f000000u;
}
