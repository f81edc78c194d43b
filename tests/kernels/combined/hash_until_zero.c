// An affine recurrence with an uncounted exit.
// args: n=1100; text[n+1]=0 if i==n else prose()
// expect: early exit, previous value, polynomial reduction
// chosen: znver4 x86-64-v3
#include <stdint.h>

uint32_t hash_until_zero(const uint8_t *text) {
  uint32_t hash = 0;
  for (; *text; text++)
    hash = hash * 131 + *text;
  return hash;
}
