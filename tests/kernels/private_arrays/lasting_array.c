// The array lives on from one iteration to the next.
// args: n=1100; x[n]; out[n]
// expect: table in registers, scatter
#include <stdint.h>

void lasting_array(int n, const uint32_t *restrict x, uint32_t *restrict out) {
  uint32_t last[4] = {0};
  for (int i = 0; i < n; i++) {
    out[i] = last[x[i] & 3];
    last[x[i] >> 2 & 3] = x[i];
  }
}
