// A filter that keeps few elements, and computes on those.
// args: n=1100; key[n]=rand(0,60); x[n]=rand(1.,9.); out[n]
// gets: znver4 x86-64-v3: vectorized, mask test
#include <stddef.h>
#include <stdint.h>

size_t rare_filter(size_t n, const int32_t *key, const float *restrict x, float *restrict out) {
  size_t kept = 0;
  for (size_t i = 0; i < n; i++)
    if (key[i] == 0)
      out[kept++] = 1 / x[i];
  return kept;
}
