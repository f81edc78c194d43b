// A group of two is split into planes.
// args: n=1100; pairs[2*n]; left[n]; right[n]
// expect: interleave group
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void split_pairs(size_t n, const int16_t *pairs, int16_t *left, int16_t *right) {
  for (size_t i = 0; i < n; i++) {
    left[i] = pairs[2 * i];
    right[i] = pairs[2 * i + 1];
  }
}
