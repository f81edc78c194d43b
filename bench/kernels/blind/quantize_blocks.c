// Quantizes blocks of 64 coefficients, and notes where each block's last nonzero level is.
// args: n=30; coefficients[64*n]=rand(-900,900)//(1+i%64); scale[64]=rand(1000,4000)
// args: levels[64*n]; last[n]
// gets: znver4 x86-64-v3: vectorized, last value
#include <stdint.h>
#include <stdlib.h>

void quantize_blocks(const int16_t *coefficients, const uint16_t *scale, int16_t *levels, int *last,
                     int n) {
  for (int b = 0; b < n; b++) {
    int end = -1;
    for (int k = 0; k < 64; k++) {
      int c = coefficients[b * 64 + k];
      int level = ((unsigned)abs(c) * scale[k] + 21845) >> 16;
      levels[b * 64 + k] = c < 0 ? -level : level;
      if (level)
        end = k;
    }
    last[b] = end;
  }
}
