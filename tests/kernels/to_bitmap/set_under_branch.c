// A bit is set in a 64-bit word only on a match.
// args: n=1100; text[n]=prose(); bits[(n+63)//64]
// expect: mask as bitmap
// chosen: znver4 x86-64-v3
#include <stdint.h>

void set_under_branch(int n, const uint8_t *restrict text, uint64_t *restrict bits) {
  for (int i = 0; i < n; i++)
    if (text[i] == ' ')
      bits[i >> 6] |= 1ull << (i & 63);
}
