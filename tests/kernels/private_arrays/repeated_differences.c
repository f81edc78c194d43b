// The array is declared ahead of the loop and filled by memcpy.
// args: n=1100; x[n+8]; out[n]
// expect: vectorized
#include <stddef.h>
#include <stdint.h>
#include <string.h>

void repeated_differences(size_t n, const int32_t *restrict x, int32_t *restrict out) {
  int32_t d[8];
  for (size_t i = 0; i < n; i++) {
    memcpy(d, x + i, sizeof d);
    for (int level = 7; level > 4; level--)
      for (int k = 0; k < level; k++)
        d[k] = d[k + 1] - d[k];
    out[i] = d[0] ^ d[2] ^ d[4];
  }
}
