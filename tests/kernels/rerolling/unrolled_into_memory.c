// The total of an unrolled loop is in memory, and may be an element.
// args: n=1100; x[n]; total[1]
// expect: rerolled, reduction
#include <stdint.h>

void unrolled_into_memory(unsigned n, const uint32_t *x, uint32_t *total) {
  for (unsigned i = n; i >= 3; i -= 3)
    *total += x[i - 1] + x[i - 2] + x[i - 3];
}
