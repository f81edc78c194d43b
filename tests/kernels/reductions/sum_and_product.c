// Two integer reductions with start values.
// args: n=1100; start=rand(0,999); x[n]
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stdint.h>

uint32_t sum_and_product(unsigned n, uint32_t start, const uint32_t *x) {
  uint32_t sum = start, product = start | 1;
  for (unsigned i = 0; i < n; i++) {
    sum += x[i];
    product *= x[i] | 1;
  }
  return sum ^ product;
}
