// Doubles are filtered through a moving pointer.
// args: n=1100; cut=rand(-1.2,1.2); x[n]; out[n]
// expect: mask count, compress
// chosen: znver4 x86-64-v3
#include <stddef.h>

ptrdiff_t keep_by_pointer(const double *restrict x, size_t n, double cut, double *restrict out) {
  double *to = out;
  for (const double *end = x + n; x != end; x++)
    if (*x > cut)
      *to++ = *x;
  return to - out;
}
