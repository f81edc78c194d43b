// A matrix of two dimensions is built and applied.
// args: n=1100; t[n]; x[n]; out[n]
// expect: vectorized

void private_matrix(int n, const double *restrict t, const double *restrict x,
                    double *restrict out) {
  for (int i = 0; i < n; i++) {
    double m[3][3], sum = 0;
    for (int r = 0; r < 3; r++)
      for (int c = 0; c <= r; c++)
        m[r][c] = m[c][r] = t[i] * r + x[i] * c;
    for (int r = 0; r < 3; r++)
      for (int c = 0; c < 3; c++)
        sum += m[r][c] * m[c][2 - r];
    out[i] = sum;
  }
}
