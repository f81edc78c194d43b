// The step is known only at run time.
// args: n=1100; start=rand(-99,99); step=rand(-9,9); out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stdint.h>

void variable_step(int n, int start, int step, int32_t *out) {
  for (int i = 0; i < n; i++) {
    out[i] = start;
    start += step;
  }
}
