// One dot product for each row.
// args: n=128; a[n*n]; x[n]; y[n]
// gets: znver4 x86-64-v3: vectorized, outer loop, register transpose, gather

void matrix_times_vector(int n, const float *restrict a, const float *restrict x,
                         float *restrict y) {
  for (int r = 0; r < n; r++) {
    float sum = 0;
    for (int c = 0; c < n; c++)
      sum += a[r * n + c] * x[c];
    y[r] = sum;
  }
}
