// Column by column, on arrays that may overlap.
// args: n=70; rows=5; a[rows*n]; factor[n]; out[rows*n]
// expect: interchange

void scale_by_columns(int n, int rows, const float *a, const float *factor, float *out) {
  for (int c = 0; c < n; c++)
    for (int r = 0; r < rows; r++)
      out[r * n + c] = a[r * n + c] * factor[c];
}
