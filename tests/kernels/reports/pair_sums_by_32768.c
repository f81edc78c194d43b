// Adds neighbouring shorts after scaling each by 32768. As a factor of `vpmaddwd`, that is negative
// (llvm-project#206473).
// args: n=300; x[2*n]=rand(-32767,32767); out[n]
#include <stddef.h>
#include <stdint.h>

void pair_sums_by_32768(size_t n, const int16_t *restrict x, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = x[2 * i] * 32768 + x[2 * i + 1] * 32768;
}
