// The sum is in memory, and the arrays may overlap.
// args: n=70; columns=23; a[n*columns]; x[columns]; y[n]
// expect: register transpose

void add_row_products(int n, int columns, const double *a, const double *x, double *y) {
  for (int r = 0; r < n; r++)
    for (int c = 0; c < columns; c++)
      y[r] += a[r * columns + c] * x[c];
}
