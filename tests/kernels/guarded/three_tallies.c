// Three counters, one for each branch.
// args: n=1100; x[n]=rand(-2,2)/2; out[3]
// expect: mask count
// chosen: znver4 x86-64-v3
#include <stdint.h>

void three_tallies(int n, const float *restrict x, int32_t *restrict out) {
  int below = 0, zero = 0, above = 0;
  for (int i = 0; i < n; i++)
    if (x[i] < 0)
      below++;
    else if (x[i] == 0)
      zero++;
    else
      above++;
  out[0] = below;
  out[1] = zero;
  out[2] = above;
}
