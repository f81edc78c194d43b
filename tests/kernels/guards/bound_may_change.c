// The bound is loaded from memory that the loop may write.
// args: n=1100; count[1]=n; out[n]
// overlap: never
// expect: promoted
// chosen: znver4 x86-64-v3
#include <stdint.h>

void bound_may_change(const int32_t *count, int32_t *out) {
  for (int i = 0; i < *count; i++)
    out[i] += i;
}
