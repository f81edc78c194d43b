// Scalar expansion: three arrays trade elements through a temporary.
// args: n=4000; past[n]; now[n]; next[n]
// gets: znver4 x86-64-v3: vectorized
#include <stddef.h>

void rotate_three_arrays(size_t n, float *past, float *now, float *next) {
  for (size_t i = 0; i < n; i++) {
    float t = past[i];
    past[i] = now[i];
    now[i] = next[i];
    next[i] = t;
  }
}
