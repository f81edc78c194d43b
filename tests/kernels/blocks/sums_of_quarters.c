// Each stored value is a long sum, which gets vectors of its own.
// args: a[8*16]; b[8*16]; out[4]
// gets: znver4 x86-64-v3: packed
#include <stdint.h>
#include <stdlib.h>

void sums_of_quarters(const uint8_t *restrict a, const uint8_t *restrict b, int *restrict out) {
  int sums[4] = {0};
#pragma clang loop unroll(full)
  for (int y = 0; y < 8; y++)
#pragma clang loop unroll(full)
    for (int x = 0; x < 16; x++)
      sums[y / 4 * 2 + x / 8] += abs(a[16 * y + x] - b[16 * y + x]);
  for (int k = 0; k < 4; k++)
    out[k] = sums[k] - sums[k ^ 1] * 3;
}
