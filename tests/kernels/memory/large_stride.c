// A constant stride too large for a group.
// args: n=1100; x[max(0,19*n-18)]; out[max(0,11*n-10)]
// expect: gather, scatter
#include <stddef.h>

void large_stride(size_t n, const float *restrict x, float *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[11 * i] = x[19 * i] + 1;
}
