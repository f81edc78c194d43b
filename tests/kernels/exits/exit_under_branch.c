// The second array ends early, and is read only under a condition.
// args: n=1100; use[n]=rand(0,1) if i<n//2 else 0; x[n//2]=rand(0,n)
// expect: masked load, early exit
// chosen: znver4 x86-64-v3
#include <stdint.h>

int exit_under_branch(int n, const uint8_t *use, const int32_t *x) {
  for (int i = 0; i < n; i++)
    if (use[i] && x[i] == 3)
      return i;
  return -1;
}
