// The loop runs from a variable start up to and including its bound.
// args: n=1100; first=rand(0,n+1); x[n+1]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stdint.h>

void inclusive_bounds(int first, int n, int16_t *x) {
  for (int i = first; i <= n; i++)
    x[i] ^= i;
}
