// Dependence testing: a backward loop moves values up by one.
// args: n=4000; queue[n+1]; age[n]
// gets: znver4 x86-64-v3: vectorized, reversed access
#include <stddef.h>
#include <stdint.h>

void shift_up_backward(size_t n, uint32_t *restrict queue, const uint32_t *restrict age) {
  for (size_t i = n; i > 0; i--)
    queue[i] = queue[i - 1] ^ age[i - 1];
}
