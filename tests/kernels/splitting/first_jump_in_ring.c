// A search leaves from any of the ranges.
// args: n=1100; at=rand(0,n); x[n]=9 if i==at else rand(0,3)
// expect: split range, early exit
#include <stddef.h>
#include <stdint.h>

size_t first_jump_in_ring(size_t n, const int32_t *x) {
  for (size_t i = 0; i < n; i++)
    if (x[i + 1 == n ? 0 : i + 1] - x[i] > 4)
      return i;
  return n;
}
