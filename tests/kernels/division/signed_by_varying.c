// Signed 32-bit division over the whole range.
// args: n=1100; a[n]=pick(-2**31,2**31-1,rand(-2**31,2**31-1))
// args: b[n]=pick(1,-2**31,rand(1,9),rand(-2**31,-2)); out[n]
// expect: division in floating point
// chosen: znver4 x86-64-v3
#include <stdint.h>

void signed_by_varying(int n, const int32_t *restrict a, const int32_t *restrict b,
                       int32_t *restrict out) {
  for (int i = 0; i < n; i++)
    out[i] = a[i] / b[i];
}
