// Adds a carry to a sum that may have wrapped, and uses the carry of that step alone. Merging the
// additions would count the first wrap too (llvm-project#204362, llvm-project#173543).
// args: n=300; a[n]=pick(2**64-1,2**63,5); b[n]=pick(0,1,2**63); c[n]=rand(0,9); out[n]
#include <stddef.h>
#include <stdint.h>

void carry_after_wrapped_sum(size_t n, const uint64_t *restrict a, const uint64_t *restrict b,
                             const uint64_t *restrict c, uint64_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    uint64_t total;
    _Bool carry = __builtin_add_overflow(a[i] + b[i], (uint64_t)(c[i] < b[i]), &total);
    out[i] = carry ? 77 : total;
  }
}
