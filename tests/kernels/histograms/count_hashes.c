// The hash is enough work for vectors to pay, although the updates run one by one.
// args: n=1100; key[n]; counts[256]
// expect: colliding update
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void count_hashes(size_t n, const uint32_t *restrict key, uint32_t *restrict counts) {
  for (size_t i = 0; i < n; i++) {
    uint32_t hash = key[i];
    hash = (hash ^ hash >> 16) * 0x2c1b3c6dU;
    hash = (hash ^ hash >> 13) * 0x297a2d39U;
    counts[(hash ^ hash >> 16) & 255]++;
  }
}
