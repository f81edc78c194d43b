// The distance from one fixed byte, into a sum that wraps.
// args: n=1100; level=rand(0,255); x[n]
// expect: sum of absolute differences
// chosen: znver4 x86-64-v3
#include <stdint.h>
#include <stdlib.h>

uint16_t from_a_level(unsigned n, uint8_t level, const uint8_t *x) {
  uint16_t sum = 0;
  for (unsigned i = 0; i < n; i++)
    sum += abs(x[i] - level);
  return sum;
}
