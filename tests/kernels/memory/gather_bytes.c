// Bytes are gathered up to the very end of their table.
// args: n=1100; index[n]=pick(0,332,rand(0,332)); table[333]; out[n]
// expect: gather
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void gather_bytes(size_t n, const uint64_t *restrict index, const uint8_t *restrict table,
                  uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = table[index[i]] + 1;
}
