// A sum under a branch.
// args: n=1100; x[n]
// expect: narrow sum
// chosen: znver4 x86-64-v3
#include <stdint.h>

int64_t sum_of_positives(int n, const int16_t *x) {
  int64_t sum = 0;
  for (int i = 0; i < n; i++)
    if (x[i] > 0)
      sum += x[i];
  return sum;
}
