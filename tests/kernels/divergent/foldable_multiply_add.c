// Unrolled, some of these multiply-adds are constant. They must round as the CPU's own do.
// args: n=300; a[n]=rand(-99.,99.); x[n+1]
// expect: vectorized
#include <stdint.h>

void foldable_multiply_add(int n, const float *restrict a, double *restrict x) {
  for (int i = 0; i < n; i++) {
    float total = 1;
    for (int j = 0; j < (i & 7); j++)
      total = total * 31 + (float)((int32_t)(a[i] > 0 && a[i] < 127 ? a[i] : 0) & 8 ? i : j);
    x[i + 1] = total;
  }
}
