// The dependence points backwards in one loop, so the two must not trade places.
// args: n=24; a[n*n]
// expect: vectorized

void against_diagonals(int n, float *a) {
  for (int c = 1; c < n; c++)
    for (int r = 0; r < n - 1; r++)
      a[r * n + c] += 0.5f * a[(r + 1) * n + c - 1];
}
