// The tested value wraps, so the test changes more than once.
// args: n=1100; from=2**32-600; x[n]; out[n]
// expect: split range
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void wrapping_test(size_t n, uint32_t from, const uint8_t *restrict x, uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    if ((uint32_t)(from + i) < 300)
      out[i] = x[i];
}
