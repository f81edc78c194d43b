// An inner loop of 32 builds each word under a branch.
// args: n=140; x[32*n]=pick(nan,1.); bits[n]
// expect: mask as bitmap
// chosen: znver4 x86-64-v3
#include <stdint.h>

void words_of_doubles(unsigned n, const double *restrict x, uint32_t *restrict bits) {
  for (unsigned w = 0; w < n; w++, x += 32) {
    uint32_t word = 0;
    for (unsigned k = 0; k < 32; k++)
      if (x[k] == x[k])
        word |= 1u << k;
    bits[w] = word;
  }
}
