// Every iteration stores to one address, some under a condition.
// args: n=1100; x[n]; last[1]; hit[1]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void uniform_store(size_t n, const int32_t *x, int32_t *last, int32_t *hit) {
  for (size_t i = 0; i < n; i++) {
    *last = x[i] / 2;
    if (x[i] > 80)
      *hit = x[i];
  }
}
