// The divisor may be 1 or huge, and is 0 when the loop does not run.
// args: n=1100; d=pick(1,2,7,2**31,2**32-1,rand(1,2**32-1)) if n else 0
// args: x[n]=pick(2**32-1,d,rand(0,2**32-1))
// expect: division by multiplication
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void unsigned_by_invariant(uint32_t *x, size_t n, uint32_t d) {
  while (n--)
    *x++ /= d;
}
