// Running sums of four channels.
// args: n=600; in[4*n]; out[4*n]
// gets: znver4 x86-64-v3: vectorized, whole rows, scan
#include <stdint.h>

void running_channels(int n, const uint8_t *in, uint32_t *out) {
  uint32_t sums[4] = {1, 2, 3, 4};
  for (int i = 0; i < n; i++)
    for (int c = 0; c < 4; c++)
      out[4 * i + c] = sums[c] += in[4 * i + c];
}
