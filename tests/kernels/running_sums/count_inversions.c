// A running count of ones is summed at each zero.
// args: n=1100; bit[n]=rand(0,1)
// expect: mask count, scan, reduction
// chosen: znver4
#include <stddef.h>
#include <stdint.h>

size_t count_inversions(size_t n, const uint8_t *bit) {
  size_t ones = 0, pairs = 0;
  for (size_t i = 0; i < n; i++)
    if (bit[i])
      ones++;
    else
      pairs += ones;
  return pairs;
}
