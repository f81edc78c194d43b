// Forward substitution with a lower triangle.
// args: n=200; l[n*n]=n*1.0 if i%(n+1)==0 else rand(0.,1.); b[n]; x[n]
// gets: znver4 x86-64-v3: vectorized, shared terms, outer loop, register transpose
void substitute(int n, const double *restrict l, const double *restrict b, double *restrict x) {
  for (int i = 0; i < n; i++) {
    x[i] = b[i];
    for (int j = 0; j < i; j++)
      x[i] -= l[i * n + j] * x[j];
    x[i] /= l[i * n + i];
  }
}
