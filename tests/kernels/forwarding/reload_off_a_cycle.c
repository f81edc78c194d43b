// The load follows the store in the same step, and another store may come between.
// args: n=1100; x[n]; delayed[n+5]; out[n]
// expect: forwarded
#include <stddef.h>
#include <stdint.h>

void reload_off_a_cycle(size_t n, const uint32_t *x, uint32_t *delayed, uint32_t *out) {
  for (size_t i = 0; i < n; i++) {
    delayed[i + 5] = x[i] * 3;
    out[i] = delayed[i] + 1;
  }
}
