// The largest terms, for longer than one run of a 128-bit sum may be.
// args: n=70000; a[n]=2**64-1; b[n]=-2**63; halves[4]
// expect: wide sum
#include <stddef.h>
#include <stdint.h>

void long_wide_total(size_t n, const uint64_t *restrict a, const int64_t *restrict b,
                     uint64_t *restrict halves) {
  unsigned __int128 up = 5;
  __int128 down = 7;
  for (size_t i = 0; i < n; i++) {
    up += a[i];
    down += b[i];
  }
  halves[0] = up, halves[1] = up >> 64, halves[2] = down, halves[3] = down >> 64;
}
