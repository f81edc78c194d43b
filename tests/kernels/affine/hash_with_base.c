// The multiplier is a parameter, and is applied after the add.
// args: n=1100; base=rand(0,2**32-1); x[n]
// expect: polynomial reduction
// chosen: znver4 x86-64-v3
#include <stdint.h>

uint32_t hash_with_base(int n, uint32_t base, const uint32_t *x) {
  uint32_t hash = 1;
  for (int i = 0; i < n; i++)
    hash = (hash + x[i]) * base;
  return hash;
}
