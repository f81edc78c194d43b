// Overflow is noticed by the sum getting smaller.
// args: n=1100; x[n]=rand(0,(2**65-2)//max(n,2))
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stdint.h>

uint64_t sum_by_overflow_test(int n, const uint64_t *x) {
  uint64_t sum = 0;
  for (int i = 0; i < n; i++) {
    sum += x[i];
    if (sum < x[i])
      sum = UINT64_MAX;
  }
  return sum;
}
