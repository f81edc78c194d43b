// Idle lanes of a scatter hold wild indices.
// args: n=1100; index[n]=pick(rand(0,49),-2**30); out[50]
// expect: scatter
#include <stddef.h>
#include <stdint.h>

void scatter_masked(size_t n, const int32_t *restrict index, int64_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    if (index[i] >= 0)
      out[index[i]] = i;
}
