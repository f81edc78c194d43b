// Each iteration has its own copy of an array in a private clause.
// args: n=1100; x[n]; y[n]
// overlap: never

void private_by_clause(int n, const int *x, int *y) {
  int t[4];
#pragma omp simd private(t)
  for (int i = 0; i < n; i++) {
    t[0] = x[i];
    t[1] = 2 * x[i];
    t[2] = 3 * x[i];
    t[3] = 4 * x[i];
    y[i] = t[x[i] & 3];
  }
}
