// The counter is data, and the statements are out of order.
// args: n=1100; x[n]; out[n]
// expect: rerolled
#include <stdint.h>

void unrolled_ramp(int n, const int32_t *restrict x, int32_t *restrict out) {
  for (int i = 0; i < n - 2; i += 3) {
    out[i + 2] = x[i + 2] ^ (i + 2);
    out[i] = x[i] ^ i;
    out[i + 1] = x[i + 1] ^ (i + 1);
  }
}
