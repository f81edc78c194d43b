// out = alpha * a * b + bias, in row, depth, column order.
// args: n=56; alpha=.5; a[n*n]; b[n*n]; bias[n]; out[n*n]
// gets: znver4 x86-64-v3: vectorized, unroll and jam, interchange, distribution, outer loop

void scaled_product(int n, double alpha, const double a[restrict n][n],
                    const double b[restrict n][n], const double *restrict bias,
                    double out[restrict n][n]) {
  for (int r = 0; r < n; r++) {
    for (int c = 0; c < n; c++)
      out[r][c] = bias[c];
    for (int k = 0; k < n; k++)
      for (int c = 0; c < n; c++)
        out[r][c] += alpha * a[r][k] * b[k][c];
  }
}
