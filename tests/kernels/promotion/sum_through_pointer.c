// A sum is kept in memory that the input may overlap.
// args: n=1100; x[n]; sum[1]
// expect: reduction
#include <stddef.h>
#include <stdint.h>

void sum_through_pointer(size_t n, const int32_t *x, int32_t *sum) {
  for (size_t i = 0; i < n; i++)
    *sum ^= x[i] & 0xFF0;
}
