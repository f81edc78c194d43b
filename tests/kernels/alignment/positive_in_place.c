// A store under a condition, to the array that is read.
// args: n=1107; x[n]
// expect: aligned stores
#include <stddef.h>

void positive_in_place(size_t n, double *x) {
  for (size_t i = 0; i < n; i++)
    if (x[i] > 0)
      x[i] *= 2;
}
