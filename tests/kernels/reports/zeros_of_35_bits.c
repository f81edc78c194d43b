// Asks whether a 35-bit value has at least 32 leading zeros. That was taken for a test of zero, as
// it would be at a width of 32 (llvm-project#61549).
// args: n=300; x[n]=rand(0,20); out[n]
// reference: unoptimized
#include <stddef.h>
#include <stdint.h>

void zeros_of_35_bits(size_t n, const uint64_t *restrict x, uint64_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = (unsigned _BitInt(35))__builtin_clzg((unsigned _BitInt(35))(x[i] & 1), 35) >> 5;
}
