// Counts leading zeros and compares the same word with 1. The flags of `lzcnt` were used for the
// comparison, though only their carry agrees (llvm-project#210069).
// args: n=300; x[n]=pick(0,1,2,2**63,rand(0,2**64-1)); out[n]
#include <stddef.h>
#include <stdint.h>

void zeros_and_not_one(size_t n, const uint64_t *restrict x, uint64_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = (x[i] ? __builtin_clzll(x[i]) : 64) + (x[i] != 1);
}
