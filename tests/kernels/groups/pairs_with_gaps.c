// In a partial step, a whole register of each group's mask is false.
// args: n=1100; a[2*n]; c[2*n]; x[2*n]
// expect: vectorized
#include <stdint.h>

void pairs_with_gaps(int n, const uint32_t *restrict a, const uint32_t *restrict c,
                     uint32_t *restrict x) {
  for (int i = 0; i < n; i += 3) {
    x[2 * i] += a[2 * i] + c[2 * i];
    x[2 * i + 1] += a[2 * i + 1] + c[2 * i + 1];
  }
}
