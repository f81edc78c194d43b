// Adds a step until the sum wraps. Jump threading compared the sum of one iteration with that of
// another, and found no wrap (llvm-project#70651).
// args: n=100; steps[n]=rand(2**58,2**63-1); out[n]
#include <stddef.h>
#include <stdint.h>

void count_until_wrap(size_t n, const int64_t *restrict steps, uint64_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    _Bool forward = steps[i] >= 0;
    uint64_t sum = 0;
    while (forward ^ (sum + steps[i] < sum))
      sum += steps[i];
    out[i] = sum;
  }
}
