// Stores the low three bytes of each word.
// args: n=300; x[n]=rand(0,2**32-1); y[3*n]
// gets: znver4 x86-64-v3: vectorized, byte map
#include <stdint.h>

void cut_to_three_bytes(int n, const uint32_t *x, uint8_t *y) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 3; k++)
      y[3 * i + k] = x[i] >> 8 * k;
}
