// A running sum in memory has an exit.
// args: n=1100; x[n]=rand(0,9); total[n+1]=0
// expect: forwarded, early exit
#include <stddef.h>
#include <stdint.h>

size_t sum_until_limit(size_t n, const uint32_t *x, uint32_t *total) {
  size_t i = 1;
  for (; i < n; i++) {
    const uint32_t sum = total[i - 1] + x[i];
    if (sum > 4000)
      break;
    total[i] = sum;
  }
  return i;
}
