// Nested branches with stores on some paths.
// args: n=1100; a[n]; b[n]; out[n]; other[n]
// expect: masked load, masked store
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void nested_conditions(size_t n, const int32_t *restrict a, const int32_t *restrict b,
                       int32_t *restrict out, int32_t *restrict other) {
  for (size_t i = 0; i < n; i++) {
    int v = 0;
    if (a[i] > 0) {
      if (b[i] > a[i]) {
        other[i] = b[i];
        v = 1;
      } else if (b[i] < -50)
        continue;
      else
        v = a[i] * b[i];
    }
    out[i] = v;
  }
}
