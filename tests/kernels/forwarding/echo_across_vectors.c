// Each load spans two stored vectors, and the arrays may overlap.
// args: n=1100; x[n]; y[n+6]
// expect: forwarded

void echo_across_vectors(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i + 6] = x[i] - 0.25 * y[i];
}
