// The total variation of one array.
// args: n=1100; x[n]
// expect: sum of absolute differences
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

size_t of_neighbours(size_t n, const uint8_t *x) {
  size_t sum = 0;
  for (size_t i = 1; i < n; i++)
    sum += abs(x[i] - x[i - 1]);
  return sum;
}
