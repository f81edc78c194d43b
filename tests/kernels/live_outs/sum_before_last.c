// The sum is returned as it stood before the last term.
// args: n=1100; x[n]
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

uint32_t sum_before_last(size_t n, const uint32_t *x) {
  uint32_t sum = 0, before = 0;
  for (size_t i = 0; i < n; i++) {
    before = sum;
    sum += x[i];
  }
  return before;
}
