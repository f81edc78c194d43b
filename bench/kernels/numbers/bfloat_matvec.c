// A bfloat16 matrix times a float vector.
// args: n=256; rows=32; weights[rows*n]=rand(0x3d00,0x4080)+pick(0,0x8000); x[n]; y[rows]
// fp: relaxed
// reference: unoptimized
// gets: znver4 x86-64-v3: vectorized, length guard, outer loop, gather, reduction
#include <stddef.h>
#include <stdint.h>

void bfloat_matvec(size_t n, size_t rows, const uint16_t *weights, const float *x, float *y) {
  const __bf16 *w = (const __bf16 *)weights;
  for (size_t r = 0; r < rows; r++) {
    float sum = 0;
    for (size_t i = 0; i < n; i++)
      sum += (float)w[r * n + i] * x[i];
    y[r] = sum;
  }
}
