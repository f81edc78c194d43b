// Compares two values that were narrowed from different widths. InstCombine widened one of them
// without its sign (llvm-project#91127).
// args: n=300; a[n]=rand(-2,2); b[n]=rand(-2,2); out[n]
#include <stddef.h>
#include <stdint.h>

void compare_narrowed_pair(size_t n, const int8_t *restrict a, const int8_t *restrict b,
                           uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    uint64_t wide = (uint64_t)(int64_t)a[i] > 1 ? (uint64_t)(int64_t)a[i] : 1;
    int32_t narrow = b[i] | (b[i] >> 1);
    out[i] = (int16_t)wide == (int16_t)narrow;
  }
}
