// For each column, the row with the greatest value.
// args: n=260; rows=270; a[rows*n]; at[n]
// expect: cache tiles

void best_row(int n, int rows, const int *restrict a, int *restrict at) {
  for (int c = 0; c < n; c++) {
    int best = a[c], where = 0;
    for (int r = 1; r < rows; r++)
      if (a[r * n + c] > best)
        best = a[r * n + c], where = r;
    at[c] = where;
  }
}
