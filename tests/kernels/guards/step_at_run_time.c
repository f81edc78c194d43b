// The counter's step is usually one.
// args: n=1100; step=pick(1,1,2,3); x[n]; out[n]
// gets: znver4 x86-64-v3: vectorized, stride guard
#include <stddef.h>
#include <stdint.h>

void step_at_run_time(int n, int step, const int16_t *x, int16_t *out) {
  for (int i = 0; i < n; i += step)
    out[i] = x[i] * 3 + 1;
}
