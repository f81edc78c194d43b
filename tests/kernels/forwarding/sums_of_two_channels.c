// Each field of a record continues the same field of the record before.
// args: n=550; x[2*n]; out[2*n]
// expect: forwarded, interleave group, scan
#include <stdint.h>

void sums_of_two_channels(int n, const uint32_t *x, uint32_t *out) {
  for (int i = 1; i < n; i++) {
    out[2 * i] = out[2 * i - 2] + x[2 * i];
    out[2 * i + 1] = out[2 * i - 1] ^ x[2 * i + 1];
  }
}
