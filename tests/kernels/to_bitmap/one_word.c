// Up to 64 comparisons make the result.
// args: n=64; key=1; x[n]=rand(0,2)
// expect: mask as bitmap
// chosen: znver4 x86-64-v3
#include <stdint.h>

uint64_t one_word(int n, const int32_t *x, int32_t key) {
  uint64_t matches = 0;
  for (int i = 0; i < n; i++)
    matches |= (uint64_t)(x[i] == key) << i;
  return matches;
}
