// Multiplies by a matrix and by its transpose. Only the first half of a row is parallel.
// args: n=40; width=21; a[n*width]; x[width]; y[width]
// expect: register transpose, distribution
#include <stddef.h>

void there_and_back(size_t n, size_t width, const float *restrict a, const float *restrict x,
                    float *restrict y) {
  for (size_t r = 0; r < n; r++) {
    float sum = 0;
    for (size_t c = 0; c < width; c++)
      sum += a[r * width + c] * x[c];
    for (size_t c = 0; c < width; c++)
      y[c] += a[r * width + c] * sum;
  }
}
