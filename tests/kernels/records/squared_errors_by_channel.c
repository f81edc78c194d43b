// A 64-bit sum of squared differences for each of two channels.
// args: n=1100; a[2*n]; b[2*n]; out[2]
// gets: znver4 x86-64-v3: vectorized, dot product
#include <stdint.h>

void squared_errors_by_channel(int n, const uint8_t *a, const uint8_t *b, uint64_t *out) {
  uint64_t first = 0, second = 0;
  for (int i = 0; i < n; i++) {
    int u = a[2 * i] - b[2 * i], v = a[2 * i + 1] - b[2 * i + 1];
    first += u * u;
    second += v * v;
  }
  out[0] = first, out[1] = second;
}
