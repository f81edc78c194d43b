// Two long chains that do not depend on each other, whose instructions take turns.
// args: n=300; a[n]; b[n]; out[n]
// gets: znver4 x86-64-v3: vectorized
#include <stdint.h>

static inline uint32_t scramble(uint32_t x, uint32_t key) {
#pragma GCC unroll 20
  for (int round = 1; round <= 20; round++)
    x = ((x ^ key) + (x >> round)) * (2 * round + 1);
  return x;
}

void two_long_chains(int n, const uint32_t *a, const uint32_t *b, uint32_t *out) {
  for (int i = 0; i < n; i++)
    out[i] = scramble(a[i], i) - scramble(b[i], a[i]);
}
