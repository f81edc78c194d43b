// Every path stores the element, one of them twice.
// args: n=1100; x[n]; out[n]; log[n]
// expect: vectorized
#include <stdint.h>

void stored_on_all_paths(int n, const int32_t *x, int32_t *out, int32_t *log) {
  for (int i = 0; i < n; i++) {
    if (x[i] < 0) {
      log[i] = i;
      out[i] = 0;
      continue;
    }
    const int32_t square = (int32_t)((uint32_t)x[i] * x[i]);
    out[i] = square;
    if (square % 3 == 1)
      out[i] = 1000 / square;
  }
}
