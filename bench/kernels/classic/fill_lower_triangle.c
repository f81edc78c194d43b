// Dependence testing: one triangle of a matrix is made from the other.
// args: n=96; m[n*n]
// gets: znver4: scalar
// gets: x86-64-v3: vectorized, gather

void fill_lower_triangle(int n, float m[n][n]) {
  for (int r = 0; r < n; r++)
    for (int c = 0; c < r; c++)
      m[r][c] = -m[c][r];
}
