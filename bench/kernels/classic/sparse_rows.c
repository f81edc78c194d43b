// Indirect addressing: a sparse matrix, stored by rows, times a vector.
// args: n=500; start[n+1]=8*i+rand(0,7); column[8*n+8]=rand(0,499); value[8*n+8]; x[500]; y[n]
// gets: znver4 x86-64-v3: scalar
#include <stdint.h>

void sparse_rows(int n, const int32_t *restrict start, const int32_t *restrict column,
                 const float *restrict value, const float *restrict x, float *restrict y) {
  for (int r = 0; r < n; r++) {
    float sum = 0;
    for (int k = start[r]; k < start[r + 1]; k++)
      sum += value[k] * x[column[k]];
    y[r] = sum;
  }
}
