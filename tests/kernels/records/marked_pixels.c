// Reads and writes the three bytes of each marked pixel, from the end.
// args: n=1500; marks[n]=int(rand(0,50)>0); in[3*n]; out[3*n]
// expect: vectorized
#include <stdint.h>

void marked_pixels(int n, const uint8_t *marks, const uint8_t *restrict in, uint8_t *restrict out) {
  for (int i = n - 1; i >= 0; i--)
    if (marks[i]) {
      out[3 * i] = in[3 * i + 2];
      out[3 * i + 1] = in[3 * i + 1] / 2;
      out[3 * i + 2] = in[3 * i];
    }
}
