// Each iteration has its own copy of an array that the body declares.
// args: n=1100; x[n]; y[n]
// overlap: never

void private_by_scope(int n, const int *x, int *y) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    int t[4];
    t[0] = x[i];
    t[1] = 2 * x[i];
    t[2] = 3 * x[i];
    t[3] = 4 * x[i];
    y[i] = t[x[i] & 3];
  }
}
