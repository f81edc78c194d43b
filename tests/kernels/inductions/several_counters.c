// Counters of three widths, two of which wrap.
// args: n=1100; out[n]
// expect: vectorized
#include <stddef.h>
#include <stdint.h>

void several_counters(size_t n, int64_t *out) {
  uint8_t small = 250;
  uint16_t middle = 9;
  int64_t large = -5;
  for (size_t i = 0; i < n; i++, small += 3, middle -= 700, large += 1ll << 33)
    out[i] = large + small * middle;
}
