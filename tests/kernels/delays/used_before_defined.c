// The delayed value is used before the new one is loaded.
// args: n=1100; x[n]; out[n]
// expect: previous value
// chosen: znver4
#include <stddef.h>
#include <stdint.h>

uint64_t used_before_defined(size_t n, const uint64_t *restrict x, uint64_t *restrict out) {
  uint64_t held = 42;
  for (size_t i = 0; i < n; i++) {
    out[i] = held * 3;
    held = x[i] + i;
  }
  return held;
}
