// A table of 128 bytes is used only for indices that fit it.
// args: n=1100; map[128]; text[n]
// expect: gather, table in registers, masked store
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void ascii_map_guarded(size_t n, const uint8_t map[static restrict 128], uint8_t *restrict text) {
  for (size_t i = 0; i < n; i++)
    if (text[i] < 128)
      text[i] = map[text[i]];
}
