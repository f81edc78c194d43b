// The outer sum takes the inner one before its update.
// args: n=1100; wait[n]
// expect: sum of running sums
// chosen: znver4 x86-64-v3
#include <stdint.h>

uint32_t sum_before_update(unsigned n, const uint16_t *wait) {
  uint32_t clock = 0, total = 0;
  for (unsigned i = 0; i < n; i++) {
    total += clock;
    clock += wait[i];
  }
  return total;
}
