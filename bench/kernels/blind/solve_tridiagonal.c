// Solves a tridiagonal system by elimination and back substitution.
// args: n=500; lower[n]; middle[n]=rand(3.,4.); upper[n]; right[n]; scratch[n]; x[n]
// gets: znver4 x86-64-v3: packed, vector variable
void solve_tridiagonal(int n, const double *lower, const double *middle, const double *upper,
                       const double *right, double *restrict scratch, double *restrict x) {
  if (n < 1)
    return;
  scratch[0] = upper[0] / middle[0];
  x[0] = right[0] / middle[0];
  for (int i = 1; i < n; i++) {
    double pivot = 1 / (middle[i] - lower[i] * scratch[i - 1]);
    scratch[i] = upper[i] * pivot;
    x[i] = (right[i] - lower[i] * x[i - 1]) * pivot;
  }
  for (int i = n - 2; i >= 0; i--)
    x[i] -= scratch[i] * x[i + 1];
}
