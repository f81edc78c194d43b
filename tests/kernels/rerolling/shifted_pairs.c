// Both loads precede both stores, so the second field must not see the first one's result.
// args: n=1100; x[2*n+1]
// expect: interleave group
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void shifted_pairs(size_t n, uint32_t *x) {
  for (size_t i = 0; i < n; i++) {
    uint32_t first = x[2 * i], second = x[2 * i + 1];
    x[2 * i + 1] = first * 3;
    x[2 * i + 2] = second * 3;
  }
}
