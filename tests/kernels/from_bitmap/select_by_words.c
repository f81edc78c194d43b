// Bits of 64-bit words choose between two arrays.
// args: n=1100; bits[(n+63)//64]=rand(0,2**64-1); a[n]; b[n]; out[n]
// expect: bitmap as mask, masked load
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void select_by_words(size_t n, const uint64_t *restrict bits, const float *restrict a,
                     const float *restrict b, float *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = bits[i / 64] >> (i % 64) & 1 ? a[i] : b[i];
}
