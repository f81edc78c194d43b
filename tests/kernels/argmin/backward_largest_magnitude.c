// A backward search for the largest magnitude, written with selects.
// args: n=1100; x[n]=rand(-30,30)/4
// expect: reversed access, index reduction
// chosen: znver4 x86-64-v3
#include <math.h>
#include <stdbool.h>

int backward_largest_magnitude(int n, const float *x) {
  int best = n;
  float high = -1;
  for (int i = n; i-- > 0;) {
    bool better = fabsf(x[i]) > high;
    best = better ? i : best;
    high = better ? fabsf(x[i]) : high;
  }
  return best;
}
