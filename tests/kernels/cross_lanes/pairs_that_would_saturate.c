// Two products of bytes whose sum passes a signed word, so pmaddubsw may not take both.
// args: n=600; x[2*n]=pick(0,255,rand(0,255)); y[n]
// gets: znver4 x86-64-v3: vectorized
#include <stdint.h>

void pairs_that_would_saturate(int n, const uint8_t *x, uint16_t *y) {
  for (int i = 0; i < n; i++)
    y[i] = 127 * x[2 * i] + 100 * x[2 * i + 1];
}
