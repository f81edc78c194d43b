// Column sums, written row by row. From 16 columns on, the matrix takes several tiles.
// args: n=17; rows=2100; a[rows*n]; sums[n]
// expect: interchange, cache tiles

void add_up_rows(int n, int rows, const double *a, double *sums) {
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < n; c++)
      sums[c] += a[r * n + c];
}
