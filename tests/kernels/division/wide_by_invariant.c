// 64-bit remainders.
// args: n=1100; d=pick(1,3,2**63+1,rand(1,2**rand(1,63))); x[n]=pick(2**64-1,rand(0,2**64-1))
// args: out[n]
// expect: division by multiplication
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void wide_by_invariant(size_t n, uint64_t d, const uint64_t *restrict x, uint64_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = x[i] % d;
}
