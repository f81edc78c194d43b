// Every byte is stored, and the counter moves on only for some.
// args: n=1100; text[n]=prose(); out[n]
// expect: mask count, compress
// chosen: znver4 x86-64-v3
#include <stdint.h>

unsigned branch_free_bytes(unsigned n, const uint8_t *restrict text, uint8_t *restrict out) {
  unsigned k = 0;
  for (unsigned i = 0; i < n; i++) {
    out[k] = text[i];
    k += text[i] >= 'a';
  }
  return k;
}
