// Takes one byte of each word from two others, without borrows between them.
// args: n=300; w[n]=rand(0,2**32-1)
// gets: znver4 x86-64-v3: vectorized
#include <stdint.h>

void subtract_in_words(int n, uint32_t *w) {
  for (int i = 0; i < n; i++) {
    uint32_t low = w[i] & 255, high = ((w[i] >> 24) - low) & 255, mid = ((w[i] >> 8) - low) & 255;
    w[i] = high << 24 | (w[i] & 0xff00ff) | mid << 8;
  }
}
