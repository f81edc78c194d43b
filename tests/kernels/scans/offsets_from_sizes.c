// An exclusive sum that widens, with the total returned.
// args: n=1100; size[n]; offset[n]
// expect: scan
// chosen: znver4
#include <stddef.h>
#include <stdint.h>

uint64_t offsets_from_sizes(size_t n, const uint16_t *restrict size, uint64_t *restrict offset) {
  uint64_t total = 0;
  for (size_t i = 0; i < n; i++) {
    offset[i] = total;
    total += size[i];
  }
  return total;
}
