// The output is filled downward.
// args: n=1100; x[n]; out[n]
// expect: mask count, compress
// chosen: znver4
#include <stddef.h>

size_t fill_from_the_end(size_t n, const float *restrict x, float *restrict out) {
  size_t free = n;
  for (size_t i = 0; i < n; i++)
    if (x[i] < 0)
      out[--free] = x[i];
  return free;
}
