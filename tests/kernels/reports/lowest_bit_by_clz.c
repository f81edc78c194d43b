// Finds the lowest set bit from a count of leading zeros, and gives 32 for zero. InstCombine makes
// that a count of trailing zeros, which must not be poison at zero (llvm-project#202388).
// args: n=300; x[n]=pick(0,rand(0,2**32-1),1<<rand(0,31)); place[n]; empty[n]
#include <stddef.h>
#include <stdint.h>

void lowest_bit_by_clz(size_t n, const uint32_t *restrict x, uint32_t *restrict place,
                       uint32_t *restrict empty) {
  for (size_t i = 0; i < n; i++) {
    uint32_t at = x[i] == 0 ? 32 : 31 - __builtin_clz(x[i] & -x[i]);
    place[i] = at;
    empty[i] = at >> 5;
  }
}
