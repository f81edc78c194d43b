// args: n=1100; x[2*n]; y[2*n]
// expect: whole rows
// gets: x86-64-v3: vectorized, whole rows
// chosen: znver4 x86-64-v3
#include <stdint.h>

void butterflies_backward(int n, const int32_t *restrict x, int32_t *restrict y) {
  for (int i = n - 1; i >= 0; i--) {
    y[2 * i] = x[2 * i] + x[2 * i + 1];
    y[2 * i + 1] = x[2 * i] - x[2 * i + 1];
  }
}
