// Four recurrences are the lanes of one vector, behind a guard ahead of the loop.
// args: n=300; in[4*n]; out[4*n]
// gets: znver4 x86-64-v3: packed, alias guard, vector variable
#include <stddef.h>
#include <stdint.h>

void fading_channels(size_t n, const uint16_t *in, uint16_t *out) {
  unsigned level[4] = {1, 2, 3, 4};
  for (size_t i = 0; i < n; i++)
    for (int c = 0; c < 4; c++) {
      level[c] = (level[c] ^ in[4 * i + c]) - (level[c] >> 3);
      out[4 * i + c] = (uint16_t)level[c];
    }
}
