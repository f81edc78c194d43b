// Scales words by a run-time fraction.
// args: n=600; gain=65535; x[n]=pick(65535,0,rand(0,65535),rand(0,65535)); y[n]
// gets: znver4: vectorized, factor guard
#include <stdint.h>

void gain_on_words(int n, unsigned gain, const uint16_t *x, uint16_t *y) {
  for (int i = 0; i < n; i++)
    y[i] = x[i] * gain >> 16;
}
