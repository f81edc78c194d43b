// Each iteration sorts a window, in a triangular nest.
// args: n=1100; x[n+4]; out[n]
// expect: vectorized
#include <stdint.h>

void median_of_five(int n, const uint8_t *restrict x, uint8_t *restrict out) {
  for (int i = 0; i < n; i++) {
    uint8_t w[5];
    for (int k = 0; k < 5; k++)
      w[k] = x[i + k];
    for (int a = 0; a < 4; a++)
      for (int b = 0; b < 4 - a; b++)
        if (w[b] > w[b + 1]) {
          uint8_t held = w[b];
          w[b] = w[b + 1];
          w[b + 1] = held;
        }
    out[i] = w[2];
  }
}
