// Stores pay only together with the reduction that reads the same values.
// args: a[64]; b[64]; out[16]
// gets: znver4 x86-64-v3: packed, alias guard
#include <stdint.h>

int stores_and_their_union(const uint8_t *a, const uint8_t *b, int16_t *out) {
  int seen = 0;
#pragma clang loop unroll(full)
  for (int i = 0; i < 16; i++) {
    const int at = (i * 5 & 3) + 16 * (i * 3 >> 2 & 3);
    seen |= out[i] = (int16_t)(a[at] - b[at]);
  }
  return seen;
}
