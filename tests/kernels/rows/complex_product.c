// args: n=1100; a[2*n]; b[2*n]; out[2*n]
// expect: whole rows
// chosen: znver4 x86-64-v3

void complex_product(int n, const double *a, const double *b, double *out) {
  for (int i = 0; i < n; i++) {
    double ar = a[2 * i], ai = a[2 * i + 1], br = b[2 * i], bi = b[2 * i + 1];
    out[2 * i] = ar * br - ai * bi;
    out[2 * i + 1] = ai * br + ar * bi;
  }
}
