// The loop overwrites its own bound.
// args: n=1100; x[n+1]=n; bound=&x[n//2]
// overlap: never
// expect: promoted
#include <stdint.h>

void bound_overwritten(const int32_t *bound, int32_t *x) {
  for (int i = 0; i < *bound; i++)
    x[i] -= 1;
}
