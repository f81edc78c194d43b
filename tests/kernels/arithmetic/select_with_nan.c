// Ordered and unordered comparisons choose differently on NaN.
// args: n=1100; a[n]=pick(nan,0.,-0.,rand(-1.,1.)); b[n]=pick(nan,0.,rand(-1.,1.)); out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stddef.h>

void select_with_nan(size_t n, const float *a, const float *b, float *out) {
  for (size_t i = 0; i < n; i++)
    out[i] = !(a[i] >= b[i]) ? a[i] - b[i] : a[i] != b[i] ? -a[i] : b[i];
}
