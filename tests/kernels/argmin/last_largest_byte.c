// The last of equal maxima, with an index wider than the values.
// args: n=1100; x[n]=rand(0,200)
// expect: index reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

size_t last_largest_byte(const uint8_t *x, size_t n) {
  size_t best = 0;
  uint8_t high = 0;
  for (size_t i = 0; i < n; i++)
    if (x[i] >= high) {
      high = x[i];
      best = i;
    }
  return best;
}
