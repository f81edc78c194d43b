// Squared distances between the rows of two matrices.
// args: n=56; depth=32; a[n*depth]; b[n*depth]; out[n*n]
// gets: znver4 x86-64-v3: vectorized, unroll and jam, transposed panel, outer loop
#include <stddef.h>

void pairwise_distances(size_t n, size_t depth, const float *restrict a, const float *restrict b,
                        float *restrict out) {
  for (size_t p = 0; p < n; p++)
    for (size_t q = 0; q < n; q++) {
      float sum = 0;
      for (size_t k = 0; k < depth; k++) {
        float d = a[p * depth + k] - b[q * depth + k];
        sum += d * d;
      }
      out[p * n + q] = sum;
    }
}
