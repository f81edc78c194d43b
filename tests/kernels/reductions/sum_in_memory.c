// The accumulator lives in memory that the input may overlap.
// args: n=1100; x[n]; total[1]
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void sum_in_memory(size_t n, const uint32_t *x, uint32_t *total) {
  for (size_t i = 0; i < n; i++)
    *total += x[i];
}
