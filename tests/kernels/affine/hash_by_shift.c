// The multiplier is written as a shift and an add.
// args: n=1100; text[n]=prose()
// expect: polynomial reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

uint64_t hash_by_shift(const char *text, size_t n) {
  uint64_t hash = 5381;
  while (n--)
    hash = (hash << 5) + hash + *text++;
  return hash;
}
