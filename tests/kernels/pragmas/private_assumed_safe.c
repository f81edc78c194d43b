// The promise does not cover an array that the body declares.
// args: n=1100; x[n]; y[n]
// overlap: never

void private_assumed_safe(int n, const int *x, int *y) {
#pragma clang loop vectorize(assume_safety)
  for (int i = 0; i < n; i++) {
    int t[40];
    t[0] = x[i];
    t[1] = 2 * x[i];
    t[2] = 3 * x[i];
    t[3] = 4 * x[i];
    y[i] = t[x[i] & 3];
  }
}
