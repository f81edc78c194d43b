// A value of the last iteration is returned.
// args: n=1100; x[n]; out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3

double last_computed(int n, const double *restrict x, double *restrict out) {
  double v = -1;
  for (int i = 0; i < n; i++) {
    v = x[i] * x[i] + i;
    out[i] = v + 1;
  }
  return v;
}
