// The store moves down, so its upper end is what gets aligned.
// args: n=1101; x[n]; out[n]
// expect: aligned stores
#include <stddef.h>

void scaled_downwards(size_t n, const float *x, float *out) {
  for (size_t i = n; i-- > 0;)
    out[i] = 3 * x[i];
}
