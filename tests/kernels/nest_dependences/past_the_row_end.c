// The last column's neighbour is the first of the next row.
// args: n=24; a[n*n+n+1]
// expect: vectorized

void past_the_row_end(int n, float *a) {
  for (int c = 0; c < n; c++)
    for (int r = 0; r < n; r++)
      a[r * n + c] += 0.5f * a[(r + 1) * n + c + 1];
}
