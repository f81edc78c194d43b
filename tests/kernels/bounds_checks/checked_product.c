// Each access has a check, as a safe language emits them. The last fails by one element at n=33.
// args: n=35; na=n*n; nb=n*n; nc=33*33-1; a[n*n]; b[n*n]; c[n*n]
// expect: bounds guard
// chosen: znver4 x86-64-v3
#include <stddef.h>

int checked_product(size_t n, size_t na, size_t nb, size_t nc, const float *restrict a,
                    const float *restrict b, float *restrict c) {
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < n; j++) {
      float total = 0;
      for (size_t k = 0; k < n; k++) {
        if (i * n + k >= na || k * n + j >= nb)
          return 1;
        total += a[i * n + k] * b[k * n + j];
      }
      if (i * n + j >= nc)
        return 2;
      c[i * n + j] = total;
    }
  return 0;
}
