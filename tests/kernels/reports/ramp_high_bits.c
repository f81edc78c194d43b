// A high part of the 64-bit product of a byte and a small count. Vectorized, it becomes the high
// word of a 16-bit product, and can lose its sign (llvm-project#218844).
// args: n=40; slope[n]=rand(-2**7,2**7-1); out[24*n]
#include <stddef.h>
#include <stdint.h>

void ramp_high_bits(size_t n, const int8_t *restrict slope, int16_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    for (int k = 0; k < 24; k++)
      out[24 * i + k] = (int16_t)((int64_t)slope[i] * k >> 27);
}
