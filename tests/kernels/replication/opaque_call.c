// A pure function that is not inlined is called for each lane.
// args: n=1100; x[n]; out[n]
// expect: replication
#include <stddef.h>
#include <stdint.h>

__attribute__((noinline)) static uint32_t scramble(uint32_t v) { return v * v ^ v >> 3; }

void opaque_call(size_t n, const uint32_t *restrict x, uint32_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = scramble(x[i] + 1) * 3;
}
