// Colliding ors into a bit set.
// args: n=1100; member[n]=rand(0,4095); set[128]=0
// expect: colliding update
#include <stddef.h>
#include <stdint.h>

void set_bits(size_t n, const uint32_t *restrict member, uint32_t *restrict set) {
  for (size_t i = 0; i < n; i++)
    set[member[i] >> 5] |= 1u << (member[i] & 31);
}
