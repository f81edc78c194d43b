// Math functions that are single vector instructions.
// args: n=1100; x[n]=pick(rand(-9.,9.),rand(-9,9)+.5); out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <math.h>
#include <stddef.h>

void rounding_functions(size_t n, const float *restrict x, float *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = floorf(x[i]) + 16 * ceilf(x[i]) + 256 * rintf(x[i]) + truncf(x[i]) * roundf(x[i]);
}
