// Recurrences: each row is serial, and the rows are independent.
// args: n=80; x[n*n]; y[n*n]
// gets: znver4 x86-64-v3: vectorized, gather, outer loop, register transpose, scatter

void recurrence_along_rows(int n, const float *restrict x, float *restrict y) {
  for (int r = 0; r < n; r++)
    for (int c = 1; c < n; c++)
      y[r * n + c] = 0.5f * y[r * n + c - 1] + x[r * n + c];
}
