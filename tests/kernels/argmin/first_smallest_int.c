// The first of many equal minima.
// args: n=1100; x[n]=rand(-20,20)
// expect: index reduction
// chosen: znver4 x86-64-v3
#include <limits.h>
#include <stdint.h>

int first_smallest_int(int n, const int32_t *x) {
  int best = -1, low = INT_MAX;
  for (int i = 0; i < n; i++)
    if (x[i] < low) {
      low = x[i];
      best = i;
    }
  return best;
}
