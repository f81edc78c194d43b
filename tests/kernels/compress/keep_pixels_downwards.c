// Keeps the bright pixels of three bytes, filling the output from its end.
// args: n=1100; in[3*n]; out[3*n]
// expect: compress
#include <stdint.h>
#include <string.h>

long keep_pixels_downwards(long n, const uint8_t *restrict in, uint8_t *restrict out) {
  long at = n;
  for (long i = 0; i < n; i++)
    if (in[3 * i] > 100) {
      at--;
      memcpy(out + 3 * at, in + 3 * i, 3);
    }
  return at;
}
