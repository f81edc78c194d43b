// Each element goes to one of two outputs.
// args: n=1100; pivot=rand(-100,100); x[n]; low[n]; high[n]
// expect: mask count, compress
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

size_t partition_in_two(size_t n, int32_t pivot, const int32_t *restrict x, int32_t *restrict low,
                        int32_t *restrict high) {
  size_t l = 0, h = 0;
  for (size_t i = 0; i < n; i++)
    if (x[i] < pivot)
      low[l++] = x[i];
    else
      high[h++] = x[i];
  return l;
}
