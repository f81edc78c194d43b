// The least and greatest values of a column whose nulls are marked in a bitmap.
// args: n=2048; values[n]=rand(-100000,100000); valid[n//8+1]=pick(255,255,255,239); range[2]
// gets: znver4 x86-64-v3: vectorized, bitmap as mask, reduction
#include <stddef.h>
#include <stdint.h>

void column_statistics(const int64_t *values, const uint8_t *valid, size_t n, int64_t *range) {
  int64_t least = INT64_MAX, most = INT64_MIN;
  for (size_t i = 0; i < n; i++) {
    if (!(valid[i >> 3] & (1 << (i & 7))))
      continue;
    if (values[i] < least)
      least = values[i];
    if (values[i] > most)
      most = values[i];
  }
  range[0] = least;
  range[1] = most;
}
