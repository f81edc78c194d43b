// An intrinsic that returns a pair.
// args: n=1100; a[n]=rand(-2**31,2**31-1); b[n]=rand(-2**31,2**31-1); out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void overflow_flags(size_t n, const int32_t *restrict a, const int32_t *restrict b,
                    int32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    int32_t sum;
    out[i] = __builtin_add_overflow(a[i], b[i], &sum) ? -1 : sum;
  }
}
