// Reductions: the last index that passes a test.
// args: n=8000; x[n]
// gets: znver4 x86-64-v3: vectorized, last value
#include <stdint.h>

int last_over_limit(int n, const int32_t *x) {
  int last = -1;
  for (int i = 0; i < n; i++)
    if (x[i] > 95)
      last = i;
  return last;
}
