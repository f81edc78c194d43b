// The bin is computed, and values out of range are skipped.
// args: n=1100; x[n]=rand(-.5,1.5); counts[16]
// expect: colliding update
#include <stdint.h>

void bin_floats(int n, const float *restrict x, int64_t *restrict counts) {
  for (int i = 0; i < n; i++)
    if (x[i] >= 0 && x[i] < 1)
      counts[(int)(x[i] * 16)] += 1;
}
