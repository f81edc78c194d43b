// The dependence distance is known only at run time.
// args: n=1100; k=pick(rand(-9,9),rand(-70,70)); x[n+140]
// expect: alias guard
// chosen: znver4 x86-64-v3
#include <stdint.h>

void variable_distance(int n, int k, uint32_t *x) {
  for (int i = 70; i < n + 70; i++)
    x[i + k] = x[i] * 3 + 1;
}
