// An outer loop loads each word, and an inner one tests its bits.
// args: n=140; bits[n]=rand(0,2**32-1); x[32*n]
// expect: masked load, masked store
// chosen: znver4
#include <stdint.h>

void word_then_bits(int n, const uint32_t *restrict bits, double *restrict x) {
  for (int w = 0; w < n; w++)
    for (int k = 0; k < 32; k++)
      if (bits[w] >> k & 1)
        x[32 * w + k] += 1;
}
