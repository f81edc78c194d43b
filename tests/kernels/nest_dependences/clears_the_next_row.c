// Splitting off the first inner loop would let the second see the cleared row.
// args: n=20; a[n*n]; b[n*n]; c[n*n+n]
// expect: interchange, cache tiles, outer loop
// chosen: znver4 x86-64-v3

void clears_the_next_row(int n, const float *restrict a, const float *restrict b,
                         float *restrict c) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      c[i * n + j] = 0;
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[(i + 1) * n + j] += a[i * n + k] * b[k * n + j];
  }
}
