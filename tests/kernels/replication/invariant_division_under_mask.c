// An invariant division that would trap if it ran for no lane.
// args: n=1100; d=rand(0,2); x[n]=rand(-9,9*d); out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stdint.h>

void invariant_division_under_mask(int n, int d, const int32_t *restrict x, int32_t *restrict out) {
  for (int i = 0; i < n; i++)
    out[i] = x[i] > 0 ? x[i] + n / d : x[i];
}
