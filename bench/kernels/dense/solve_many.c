// Forward substitution with a unit lower triangle, for many right-hand sides.
// args: n=56; lower[n*n]=rand(-.1,.1); b[n*n]; x[n*n]
// gets: znver4 x86-64-v3: vectorized, outer loop

void solve_many(int n, const double *restrict lower, const double *restrict b, double *restrict x) {
  for (int side = 0; side < n; side++)
    for (int r = 0; r < n; r++) {
      double rest = b[r * n + side];
      for (int k = 0; k < r; k++)
        rest -= lower[r * n + k] * x[k * n + side];
      x[r * n + side] = rest;
    }
}
