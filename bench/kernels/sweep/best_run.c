// The largest sum of consecutive elements.
// args: n=4000; x[n]
// gets: znver4 x86-64-v3: vectorized, clamped scan, reduction
#include <stddef.h>
#include <stdint.h>

int32_t best_run(size_t n, const int32_t *x) {
  int32_t best = 0, current = 0;
  for (size_t i = 0; i < n; i++) {
    current += x[i];
    if (current < 0)
      current = 0;
    if (current > best)
      best = current;
  }
  return best;
}
