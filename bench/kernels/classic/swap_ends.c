// Dependence testing: two pointers converge.
// args: n=8000; x[n]
// gets: znver4 x86-64-v3: vectorized, reversed access
#include <stddef.h>
#include <stdint.h>

void swap_ends(size_t n, int32_t *x) {
  for (int32_t *low = x, *high = x + n; high - low > 1; low++) {
    int32_t held = *--high;
    *high = *low;
    *low = held;
  }
}
