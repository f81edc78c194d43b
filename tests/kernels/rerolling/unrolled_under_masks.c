// Each field has a condition of its own.
// args: n=1100; x[n]; out[n]
// expect: rerolled, masked store
#include <stdint.h>

void unrolled_under_masks(int n, const int32_t *x, int32_t *out) {
  for (int i = 0; i + 2 < n; i += 3) {
    if (x[i] > 0)
      out[i] = x[i];
    if (x[i + 1] > 0)
      out[i + 1] = x[i + 1];
    if (x[i + 2] > 0)
      out[i + 2] = x[i + 2];
  }
}
