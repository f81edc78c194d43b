// Statistics are updated in memory, some of them only at times.
// args: n=1100; x[n]; stats[3]
// expect: promoted, reduction
#include <stdint.h>

void conditional_statistics(int n, const int32_t *x, int32_t *stats) {
  for (int i = 0; i < n; i++) {
    if (x[i] > 0)
      stats[0]++;
    if (x[i] < stats[1])
      stats[1] = x[i];
    stats[2] |= x[i];
  }
}
