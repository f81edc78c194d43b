// A saturating subtraction from a start value.
// args: n=1100; budget=500*n; cost[n]
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

uint32_t drain_to_zero(size_t n, uint32_t budget, const uint32_t *cost) {
  for (size_t i = 0; i < n; i++)
    budget = budget > cost[i] ? budget - cost[i] : 0;
  return budget;
}
