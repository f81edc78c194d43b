// Three exits that return different values.
// args: n=1100; x[n]=rand(0,2*n+9); y[n]=rand(0,2*n+9)
// expect: early exit
// chosen: znver4 x86-64-v3
#include <stdint.h>

int64_t three_ways_out(unsigned n, const int64_t *x, const int32_t *y) {
  for (unsigned i = 0; i < n; i++) {
    if (x[i] == 0)
      return i;
    if (y[i] == 1)
      return -x[i];
    if (x[i] == y[i])
      return x[i] << 20;
  }
  return -1;
}
