// A group is loaded and stored under a condition.
// args: n=1100; keep[n]=rand(0,1); z[2*n]; out[2*n]
// expect: interleave group
// chosen: znver4
#include <stddef.h>
#include <stdint.h>

void masked_pairs(size_t n, const uint8_t *restrict keep, const uint32_t *restrict z,
                  uint32_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    if (keep[i]) {
      out[2 * i] = z[2 * i + 1] + 1;
      out[2 * i + 1] = z[2 * i] * 3;
    }
}
