// The index of the last match, or -1.
// args: n=1100; key=3; x[n]=rand(0,n)
// expect: last value
// chosen: znver4 x86-64-v3
#include <stdint.h>

int last_matching_index(int n, const int32_t *x, int32_t key) {
  int last = -1;
  for (int i = 0; i < n; i++)
    if (x[i] == key)
      last = i;
  return last;
}
