// The loop runs backward, in place.
// args: n=1100; x[2*n]; y[2*n]
// expect: rerolled

void pairs_backward(int n, double *restrict x, const double *restrict y) {
  for (int i = n - 1; i >= 0; i--) {
    x[2 * i + 1] = x[2 * i + 1] * 0.5 - y[2 * i + 1];
    x[2 * i] = x[2 * i] * 0.5 - y[2 * i];
  }
}
