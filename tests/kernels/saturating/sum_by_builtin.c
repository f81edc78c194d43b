// Overflow is noticed by a builtin.
// args: n=1100; x[n]=rand(0,131070//max(n,2))
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stdint.h>

uint16_t sum_by_builtin(const uint16_t *x, unsigned n) {
  uint16_t sum = 0;
  while (n--)
    if (__builtin_add_overflow(sum, *x++, &sum))
      sum = UINT16_MAX;
  return sum;
}
