// The bitmap starts at a bit offset.
// args: n=1100; offset=rand(0,20); valid[(n+offset+7)//8]; x[n]
// expect: bitmap as mask, masked load, reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

int64_t starts_mid_byte(size_t n, size_t offset, const uint8_t *valid, const int64_t *x) {
  int64_t low = INT64_MAX;
  for (size_t i = 0; i < n; i++) {
    size_t bit = offset + i;
    if (valid[bit >> 3] >> (bit & 7) & 1 && x[i] < low)
      low = x[i];
  }
  return low;
}
