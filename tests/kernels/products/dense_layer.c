// Both operands run along the sum, which spans several tiles. The result is not the sum itself.
// args: n=19; batch=6; depth=300; x[batch*depth]; w[n*depth]; bias[n]; y[batch*n]
// expect: unroll and jam, transposed panel
#include <stddef.h>

void dense_layer(size_t n, size_t batch, size_t depth, const float *restrict x,
                 const float *restrict w, const float *restrict bias, float *restrict y) {
  for (size_t s = 0; s < batch; s++)
    for (size_t o = 0; o < n; o++) {
      float sum = bias[o];
      for (size_t k = 0; k < depth; k++)
        sum += x[s * depth + k] * w[o * depth + k];
      y[s * n + o] = sum > 0 ? sum : 0;
    }
}
