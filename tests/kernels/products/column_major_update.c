// Column-major, with leading dimensions. For a large n the columns of c run into each other.
// args: n=24; m=270; depth=3; lda=25; ldc=20; beta=.5; a[lda*depth]; b[depth*m]; c[ldc*m+n]
// expect: unroll and jam

void column_major_update(long n, long m, long depth, long lda, long ldc, double beta,
                         const double *restrict a, const double *restrict b, double *restrict c) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) {
      double old = c[i + j * ldc], sum = 0;
      for (long k = 0; k < depth; k++)
        sum += a[i + k * lda] * b[k + j * depth];
      c[i + j * ldc] = sum + beta * old;
    }
}
