// The counts may lie over the keys.
// args: n=1100; key[n]; counts[16]
// expect: colliding update
// decline: dependence
#include <stddef.h>
#include <stdint.h>

void counts_may_overlap(size_t n, const uint32_t *key, uint32_t *counts) {
  for (size_t i = 0; i < n; i++)
    counts[key[i] & 15]++;
}
