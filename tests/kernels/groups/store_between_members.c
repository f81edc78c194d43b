// A store to one member lies between the loads of the group.
// args: n=1100; z[2*n+2]
// expect: interleave group, records in lanes
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void store_between_members(size_t n, uint32_t *z) {
  for (size_t i = 0; i < n; i++) {
    z[2 * i + 1] = z[2 * i] + 1;
    z[2 * i] = z[2 * i + 3] ^ z[2 * i + 1];
  }
}
