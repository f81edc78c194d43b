// A sum with an early exit.
// args: n=1100; x[n+1]=-1 if i==n else rand(0,999)
// expect: early exit, previous value, reduction
// chosen: znver4 x86-64-v3
#include <stdint.h>

int64_t sum_until_sentinel(const int32_t *x) {
  int64_t sum = 0;
  while (*x >= 0)
    sum += *x++;
  return sum;
}
