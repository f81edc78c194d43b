// The last iteration's copy of an array is the one that stays, beside a linear variable.
// args: n=1100; x[n]; y[n]
// overlap: never

int last_private_array(int n, const int *x, int *y) {
  int t[4] = {0};
  int at = 0;
#pragma omp simd lastprivate(t) linear(at : 1)
  for (int i = 0; i < n; i++) {
    t[0] = x[i];
    t[1] = 2 * x[i];
    t[2] = 3 * x[i];
    t[3] = 4 * x[i];
    y[at++] = t[x[i] & 3];
  }
  return t[n & 3] + at;
}
