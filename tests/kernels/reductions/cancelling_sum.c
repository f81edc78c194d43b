// The running sum never overflows, but one lane's share would.
// args: n=1100; x[n]=2**30 if i%2 else -2**30
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

int cancelling_sum(size_t n, const int32_t *x) {
  int sum = 0;
  for (size_t i = 0; i < n; i++)
    sum += x[i];
  return sum;
}
