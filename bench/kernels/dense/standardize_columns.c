// Each column's mean and deviation, and then its scaled values.
// args: n=100; rows=80; a[rows*n]; out[rows*n]
// gets: znver4 x86-64-v3: vectorized, outer loop
#include <math.h>

void standardize_columns(int n, int rows, const float *restrict a, float *restrict out) {
  for (int c = 0; c < n; c++) {
    float mean = 0, spread = 0;
    for (int r = 0; r < rows; r++)
      mean += a[r * n + c];
    mean /= rows;
    for (int r = 0; r < rows; r++)
      spread += (a[r * n + c] - mean) * (a[r * n + c] - mean);
    float scale = 1 / sqrtf(spread / rows);
    for (int r = 0; r < rows; r++)
      out[r * n + c] = (a[r * n + c] - mean) * scale;
  }
}
