// A box blur of one row, with a sliding sum.
// args: n=1500; radius=3; in[n+2*radius+1]; out[n]
// gets: znver4: vectorized, byte sum, scan, cross-lane instruction
// gets: x86-64-v3: vectorized, byte sum, narrow sum, scan
#include <stdint.h>

void sliding_blur(const uint8_t *in, uint8_t *out, int n, int radius) {
  int window = 2 * radius + 1, scale = 65536 / window, sum = 0;
  for (int k = 0; k < window; k++)
    sum += in[k];
  for (int x = 0; x < n; x++) {
    out[x] = (sum * scale) >> 16;
    sum += in[x + window] - in[x];
  }
}
