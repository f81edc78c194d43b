// Three ranges get three formulas, and a sum runs through all of them.
// args: n=1100; low=n//4; high=n-100; x[n]; out[n]
// expect: split range
#include <stdint.h>

int32_t three_ranges(int n, int low, int high, const int32_t *restrict x, int32_t *restrict out) {
  int32_t sum = 0;
  for (int i = 0; i < n; i++) {
    if (i < low)
      out[i] = x[i] * i / 7;
    else if (i >= high)
      out[i] = x[n - 1 - i];
    else
      sum += x[i];
  }
  return sum;
}
