// Control flow: the loop itself is made of gotos.
// args: n=4000; x[n]; out[n]
// gets: znver4 x86-64-v3: vectorized
#include <stdint.h>

void goto_loop(int n, const int32_t *restrict x, int32_t *restrict out) {
  int i = 0;
test:
  if (i >= n)
    return;
  out[i] = x[i] * x[i] - i;
  i++;
  goto test;
}
