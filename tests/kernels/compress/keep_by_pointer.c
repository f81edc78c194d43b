// Doubles are filtered through a moving pointer.
// args: n=1100; cut=rand(-1.2,1.2); x[n]; out[n]
#include <stddef.h>

ptrdiff_t keep_by_pointer(const double *restrict x, size_t n, double cut, double *restrict out) {
  double *to = out;
  for (const double *end = x + n; x != end; x++)
    if (*x > cut)
      *to++ = *x;
  return to - out;
}
