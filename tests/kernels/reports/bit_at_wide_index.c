// Tests a bit of a 32-bit word at an index that has 64 bits. The back end could only widen the
// index of `bt`, not narrow it (llvm-project#222374).
// args: n=300; x[n]=rand(0,2**32-1); places[n]=rand(0,2**64-1); out[n]
#include <stddef.h>
#include <stdint.h>

void bit_at_wide_index(size_t n, const uint32_t *restrict x, const uint64_t *restrict places,
                       uint32_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    if ((uint64_t)x[i] & (uint64_t)1 << (places[i] & 31))
      out[i] = x[i] / 3;
}
