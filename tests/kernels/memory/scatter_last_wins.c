// Colliding lanes of a scatter must land in order.
// args: n=1100; index[n]=rand(0,19); x[n]; out[20]
// expect: scatter
// chosen: znver4 x86-64-v3
#include <stdint.h>

void scatter_last_wins(int n, const int32_t *restrict index, const float *restrict x,
                       float *restrict out) {
  for (int i = 0; i < n; i++)
    out[index[i]] = x[i] * 2;
}
