// Signed 64-bit quotients, past what a double holds exactly.
// args: n=1100; d=pick(1,-3,-2**63,rand(2,2**40)); x[n]=pick(-2**63,rand(-2**63,2**63-1))
// expect: reversed access, division by multiplication
// chosen: znver4 x86-64-v3
#include <stdint.h>

void wide_signed_by_invariant(int n, int64_t d, int64_t *x) {
  for (int i = n - 1; i >= 0; i--)
    x[i] /= d;
}
