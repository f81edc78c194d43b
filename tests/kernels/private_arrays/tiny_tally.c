// The data picks the element that is written.
// args: n=1100; a[n]; b[n]; out[n]
// expect: private array
#include <stdint.h>

void tiny_tally(int n, const uint32_t *restrict a, const uint32_t *restrict b,
                uint32_t *restrict out) {
  for (int i = 0; i < n; i++) {
    uint32_t tally[3] = {0};
    tally[a[i] % 3] += b[i];
    tally[b[i] & 1] += 5;
    out[i] = tally[0] * 7 + tally[1] - tally[2];
  }
}
