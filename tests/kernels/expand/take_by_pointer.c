// The dense values are read through a moving pointer.
// args: n=1100; present[n]=rand(0,1); dense[n]; out[n]
// expect: mask count, expand
// chosen: znver4 x86-64-v3
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

void take_by_pointer(size_t n, const bool *restrict present, const float *restrict dense,
                     float *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = present[i] ? *dense++ : NAN;
}
