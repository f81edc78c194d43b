// The bit is tested with a shifted mask, and an int counter.
// args: n=1100; valid[(n+7)//8]; x[n]
// expect: bitmap as mask, masked store
// chosen: znver4 x86-64-v3
#include <stdint.h>

void clear_nulls(int n, const uint8_t *restrict valid, int16_t *restrict x) {
  for (int i = 0; i < n; i++)
    if (!(valid[i / 8] & (1 << (i % 8))))
      x[i] = 0;
}
