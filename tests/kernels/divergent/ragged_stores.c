// Each lane stores to its own column for its own number of rows.
// args: n=1100; height[n]=rand(0,6); grid[6*n]
// expect: divergent inner loop
// chosen: znver4
#include <stdint.h>

void ragged_stores(int n, const int32_t *restrict height, float *restrict grid) {
  for (int column = 0; column < n; column++) {
    float v = column;
    for (int row = 0; row < height[column]; row++) {
      v = v * 0.5f + 1;
      grid[row * n + column] = v;
    }
  }
}
