// The textbook product. Each sum keeps its order, so the result is exactly that of scalar code.
#include <stddef.h>

void matmul(size_t n, const float a[n][n], const float b[n][n], float c[restrict n][n]) {
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < n; j++) {
      float sum = 0;
      for (size_t k = 0; k < n; k++)
        sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    }
}
