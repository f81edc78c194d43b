// Rerolling: a reduction that was unrolled by hand.
// args: n=8000; x[n]
// gets: znver4 x86-64-v3: vectorized, rerolled, reduction
#include <stddef.h>
#include <stdint.h>

uint32_t unrolled_sum(size_t n, const uint32_t *x) {
  uint32_t sum = 0;
  for (size_t i = 0; i + 3 <= n; i += 3)
    sum += x[i] * x[i] + x[i + 1] * x[i + 1] + x[i + 2] * x[i + 2];
  return sum;
}
