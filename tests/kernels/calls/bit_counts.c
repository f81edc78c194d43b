// Intrinsics whose second operand must stay scalar.
// args: n=1100; x[n]=rand(1,2**rand(1,31)); out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void bit_counts(size_t n, const uint32_t *restrict x, uint32_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = __builtin_popcount(x[i]) + 64 * __builtin_clz(x[i]) + 4096 * __builtin_ctz(x[i]) +
             __builtin_bswap32(x[i]);
}
