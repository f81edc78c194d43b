// A distance of five limits the width.
// args: n=1100; x[n+5]
// expect: vectorized
#include <stddef.h>

void constant_distance(size_t n, float *x) {
  for (size_t i = 0; i < n; i++)
    x[i + 5] = x[i] * 0.5f + 1;
}
