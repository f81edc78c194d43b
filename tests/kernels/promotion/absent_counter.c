// The counter is never reached, and does not exist.
// args: n=1100; x[n]=rand(0,9); count[0]
// overlap: never
// expect: promoted, mask count
// chosen: znver4 x86-64-v3
#include <stdint.h>

void absent_counter(int n, const int32_t *x, int32_t *count) {
  for (int i = 0; i < n; i++)
    if (x[i] > 50)
      ++*count;
}
