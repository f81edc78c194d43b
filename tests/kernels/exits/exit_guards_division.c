// The divisor is zero at the exit, and the second test divides.
// args: n=1100; at=rand(0,n+n//4); d[n]=rand(1,99) if i<at else 0; x[n]=rand(0,9*n)
// expect: early exit, division in floating point
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

size_t exit_guards_division(size_t n, const uint32_t *d, const uint32_t *x) {
  size_t i;
  for (i = 0; i < n; i++)
    if (d[i] == 0 || x[i] / d[i] == 777)
      break;
  return i;
}
