// Four accumulators are added up after the loop.
// args: n=1100; x[n]; y[n]
// expect: rerolled, reduction
#include <stdint.h>

int64_t four_accumulators(int n, const int32_t *x, const int32_t *y) {
  uint32_t s0 = 0, s1 = 1, s2 = 2, s3 = 3;
  for (int i = 0; i + 3 < n; i += 4) {
    s0 += x[i] * y[i];
    s1 += x[i + 1] * y[i + 1];
    s2 += x[i + 2] * y[i + 2];
    s3 += x[i + 3] * y[i + 3];
  }
  return (s0 + s1) + (s2 + s3);
}
