// A signed minimum and an unsigned maximum of the same values.
// args: n=1100; x[n]=rand(-2**63,2**63-1); out[2]
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void integer_extremes(size_t n, const int64_t *restrict x, int64_t *restrict out) {
  int64_t low = INT64_MAX;
  uint64_t high = 0;
  for (size_t i = 0; i < n; i++) {
    if (x[i] < low)
      low = x[i];
    high = (uint64_t)x[i] > high ? (uint64_t)x[i] : high;
  }
  out[0] = low;
  out[1] = high;
}
