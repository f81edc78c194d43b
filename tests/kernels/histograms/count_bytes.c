// The plain byte histogram.
// args: n=1100; data[n]=pick(7,rand(0,255)); counts[256]
// expect: colliding update
// decline: dependence
#include <stddef.h>
#include <stdint.h>

void count_bytes(const uint8_t *restrict data, size_t n, uint32_t *restrict counts) {
  while (n--)
    counts[*data++]++;
}
