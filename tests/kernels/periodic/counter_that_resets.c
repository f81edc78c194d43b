// The period is kept by a second counter.
// args: n=1100; weight[8]; digit[n]=rand(0,9)
// expect: periodic index, table in registers, dot product
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

uint32_t counter_that_resets(size_t n, const uint8_t *weight, const uint8_t *digit) {
  uint32_t sum = 0;
  int k = 0;
  for (size_t i = 0; i < n; i++) {
    sum += digit[i] * weight[k];
    if (++k == 8)
      k = 0;
  }
  return sum;
}
