// A counter and a pointer are used after the loop.
// args: n=1100; step=rand(1,5); out[n+1]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stdint.h>

int final_counters(int n, int step, int16_t *out) {
  int k = 3;
  int16_t *p = out;
  for (int i = 0; i < n; i++) {
    *p++ = k;
    k += step;
  }
  *p = -1;
  return k;
}
