// Shifts a wide integer, combines it with another and shifts again. The sum of the counts wrapped
// in the 8 bits that x86 gives a count (llvm-project#89616).
// args: n=100; a[n]=rand(0,2**64-1); b[n]=rand(0,2**64-1); out[n]
#include <stddef.h>
#include <stdint.h>

void far_shifts_of_logic(size_t n, const uint64_t *restrict a, const uint64_t *restrict b,
                         uint64_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
#if __BITINT_MAXWIDTH__ >= 320
    typedef unsigned _BitInt(320) wide_int;
    wide_int wide = ((wide_int)a[i] << 150 ^ b[i]) << 130;
    out[i] = (uint64_t)(wide >> 256) + (uint64_t)(wide >> 128) + (uint64_t)wide;
#else
    out[i] = (a[i] << 24) + (b[i] << 2);
#endif
  }
}
