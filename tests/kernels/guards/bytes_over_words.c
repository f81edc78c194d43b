// A byte output may overlap an input with another stride.
// args: n=1100; x[n]=rand(0,2**32-1); out[n]
// expect: alias guard
// chosen: znver4 x86-64-v3
#include <stdint.h>

void bytes_over_words(int n, const uint32_t *x, uint8_t *out) {
  for (int i = 0; i < n; i++)
    out[i] = x[i] >> 9;
}
