// A scan decides the exit.
// args: n=1100; target=rand(0,600*n); weight[n]
// expect: scan, early exit
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

size_t pick_by_weight(size_t n, uint32_t target, const uint16_t *weight) {
  uint32_t sum = 0;
  for (size_t i = 0; i < n; i++) {
    sum += weight[i];
    if (sum > target)
      return i;
  }
  return n;
}
