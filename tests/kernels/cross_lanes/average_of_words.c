// Rounds the mean of two rows of wide samples to bytes.
// args: n=600; a[n]=pick(-32768,32767,rand(-32768,32767),rand(-32768,32767))
// args: b[n]=pick(-32768,32767,rand(-32768,32767),rand(-32768,32767)); y[n]
// gets: znver4 x86-64-v3: vectorized, cross-lane instruction
#include <stdint.h>

static inline int clip(int v, int low, int high) { return v < low ? low : v > high ? high : v; }

void average_of_words(int n, const int16_t *a, const int16_t *b, uint8_t *y) {
  for (int i = 0; i < n; i++)
    y[i] = clip((a[i] + b[i] + 16) >> 5, 0, 255);
}
