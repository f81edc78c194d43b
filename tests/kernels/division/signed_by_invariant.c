// Quotient and remainder by a divisor of either sign.
// args: n=1100; d=pick(1,-2,7,-2**31,2**31-1,rand(2,99999))
// args: x[n]=pick(-2**31,2**31-1,rand(-2**31,2**31-1)); q[n]; r[n]
// expect: division by multiplication
// chosen: znver4 x86-64-v3
#include <stdint.h>

void signed_by_invariant(int n, int32_t d, const int32_t *restrict x, int32_t *restrict q,
                         int32_t *restrict r) {
  for (int i = 0; i < n; i++) {
    q[i] = x[i] / d;
    r[i] = x[i] % d;
  }
}
