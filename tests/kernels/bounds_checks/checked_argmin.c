// The checked index is a chosen one.
// args: n=1100; size=600; x[n]=rand(-99999,99999)
// expect: bounds guard, index reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>

size_t checked_argmin(size_t n, size_t size, const int *x) {
  size_t best = 0;
  for (size_t i = 1; i < n; i++) {
    if (best >= size)
      return n + i;
    if (x[i] < x[best])
      best = i;
  }
  return best;
}
