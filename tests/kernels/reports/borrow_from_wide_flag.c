// A comparison of two words whose tie is broken by the low bit of a byte. The whole byte became the
// borrow of a subtraction (llvm-project#222839, llvm-project#223396).
// args: n=300; a[n]=rand(0,2); b[n]=rand(0,2); ties[n]=rand(0,2**8-1); out[n]
#include <stddef.h>
#include <stdint.h>

void borrow_from_wide_flag(size_t n, const uint64_t *restrict a, const uint64_t *restrict b,
                           const uint8_t *restrict ties, uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = (a[i] < b[i]) | ((a[i] == b[i]) & ties[i]);
}
