// The square of -32768 does not fit the word that pmulhrsw gives.
// args: n=300; a[n]=pick(-32768,32767,rand(-32768,32767),rand(-32768,32767))
// args: b[n]=pick(-32768,32767,rand(-32768,32767),rand(-32768,32767)); y[n]
// gets: znver4 x86-64-v3: vectorized
#include <stdint.h>

void rounded_product_kept_wide(int n, const int16_t *a, const int16_t *b, int32_t *y) {
  for (int i = 0; i < n; i++)
    y[i] = (a[i] * b[i] + 16384) >> 15;
}
