// The first and last elements are special cases.
// args: n=1100; x[n]; out[n]
// expect: split range
#include <stddef.h>
#include <stdint.h>

void special_ends(size_t n, const uint8_t *restrict x, uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    int left = i == 0 ? 0 : x[i - 1];
    int right = i + 1 < n ? x[i + 1] : 255;
    out[i] = (left + 2 * x[i] + right) / 4;
  }
}
