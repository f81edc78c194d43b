// Of two inner loops, one goes down a column and one along a row.
// args: n=36; a[n*n]; b[n*n]; first[n]
// expect: interchange, distribution

void two_orders(int n, double *restrict a, double *restrict b, double *restrict first) {
  for (int i = 0; i < n; i++) {
    first[i] = i;
    for (int j = 0; j < n; j++)
      a[j * n + i] *= 0.5;
    for (int j = 0; j < n; j++)
      b[i * n + j] += j;
  }
}
