// Samples at a run-time rate, without restrict. The array ends with the last one that is read.
// args: n=1100; step=40000; x[(((n-1)*step+9>>16)+2 if n else 0)]; y[n]
// expect: window
#include <stddef.h>
#include <stdint.h>

void stretch_samples(int n, int step, const int16_t *x, int16_t *y) {
  for (int i = 0, at = 9; i < n; i++, at += step)
    y[i] = (x[at >> 16] + x[(at >> 16) + 1]) / 2;
}
