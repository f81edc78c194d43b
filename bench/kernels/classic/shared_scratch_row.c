// Array expansion: all rows pass through one scratch row.
// args: n=80; in[n*n]; row[n]; out[n*n]
// gets: znver4 x86-64-v3: vectorized

void shared_scratch_row(int n, const float *restrict in, float *restrict row, float *restrict out) {
  for (int r = 0; r < n; r++) {
    for (int c = 0; c < n; c++)
      row[c] = in[r * n + c] * in[r * n + c];
    for (int c = 1; c < n; c++)
      out[r * n + c] = row[c] - row[c - 1];
  }
}
