// Recurrences: a serial walk down only some of the columns.
// args: n=80; open[n]; flow[n*n]; source[n*n]
// gets: znver4: vectorized, outer loop
// gets: x86-64-v3: scalar

void guarded_columns(int n, const float *restrict open, float *restrict flow,
                     const float *restrict source) {
  for (int c = 0; c < n; c++)
    if (open[c] > 0)
      for (int r = 1; r < n; r++)
        flow[r * n + c] = flow[(r - 1) * n + c] * 0.9f + source[r * n + c];
}
