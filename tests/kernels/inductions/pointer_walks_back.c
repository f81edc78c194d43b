// A pointer steps down while another steps up by two.
// args: n=1100; x[n]; out[2*n]
// expect: early exit, reversed access, records in lanes
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void pointer_walks_back(const uint32_t *x, size_t n, uint32_t *out) {
  for (const uint32_t *p = x + n; p > x; out += 2) {
    uint32_t v = *--p;
    out[0] = v & 255;
    out[1] = v >> 8;
  }
}
