// The loop writes, half way, an element that every iteration reads.
// args: n=1100; k=n//3; x[n+1]
// expect: split range
#include <stddef.h>
#include <stdint.h>

void subtract_pivot(size_t n, size_t k, int32_t *x) {
  for (size_t i = 0; i < n; i++)
    x[i] -= x[k] / 2;
}
