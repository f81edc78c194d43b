// A minimum scan that runs backward.
// args: n=1100; x[n]=i+rand(-40,40); out[n]
// expect: reversed access, scan
// chosen: znver4 x86-64-v3
#include <limits.h>
#include <stdint.h>

void suffix_minimum(int n, const int32_t *x, int32_t *out) {
  int low = INT_MAX;
  for (int i = n - 1; i >= 0; i--) {
    if (x[i] < low)
      low = x[i];
    out[i] = low;
  }
}
