// The values are loaded only where the flag is set.
// args: n=1100; flag[n]=rand(0,1) if i<n//2 else 0; x[n//2]
// expect: masked load, reduction
// chosen: znver4 x86-64-v3
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

int maximum_of_selected(unsigned n, const bool *flag, const int32_t *x) {
  int high = INT_MIN;
  for (unsigned i = 0; i < n; i++)
    if (flag[i] && x[i] > high)
      high = x[i];
  return high;
}
