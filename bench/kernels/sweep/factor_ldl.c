// An in-place LDL factorization.
// args: n=96; source[n*n]=n*4.0 if i%(n+1)==0 else rand(0.,1.); a[n*n]
// gets: znver4 x86-64-v3: vectorized, shared terms, outer loop, register transpose
void factor_ldl(int n, const double *restrict source, double *restrict a) {
  for (int i = 0; i < n * n; i++)
    a[i] = source[i];
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      double s = a[i * n + j];
      for (int k = 0; k < j; k++)
        s -= a[i * n + k] * a[j * n + k] * a[k * n + k];
      a[i * n + j] = j < i ? s / a[j * n + j] : s;
    }
}
