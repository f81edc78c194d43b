// Stores to two arrays take turns.
// args: in[16]; even[8]; odd[8]
// gets: znver4 x86-64-v3: packed, alias guard
#include <stdint.h>

void two_outputs(const int16_t *in, int16_t *even, int16_t *odd) {
#pragma clang loop unroll(full)
  for (int i = 0; i < 8; i++) {
    even[i] = (int16_t)(in[2 * i] + in[2 * i + 1]);
    odd[i] = (int16_t)(in[2 * i] - in[2 * i + 1]);
  }
}
