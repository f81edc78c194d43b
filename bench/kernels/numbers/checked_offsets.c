// Offsets of strings from their lengths, unless they pass 32 bits.
// args: n=4000; lengths[n]=rand(0,200); offsets[n+1]
// gets: znver4 x86-64-v3: vectorized, scan, early exit
#include <stddef.h>
#include <stdint.h>

int checked_offsets(size_t n, const int32_t *restrict lengths, int32_t *restrict offsets) {
  int32_t at = offsets[0] = 0;
  for (size_t i = 0; i < n; i++) {
    if (__builtin_add_overflow(at, lengths[i], &at))
      return -1;
    offsets[i + 1] = at;
  }
  return 0;
}
