// Each element sets the bit that it names.
// args: n=1100; x[n]=rand(0,63) if rand(0,n)<30 else 5
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stdint.h>

uint64_t set_of_values(unsigned n, const uint8_t *x) {
  uint64_t seen = 0;
  for (unsigned i = 0; i < n; i++)
    seen |= 1ull << x[i];
  return seen;
}
