// Groups of three are loaded and stored.
// args: n=1100; a[3*n]; b[3*n]; out[3*n]
// expect: whole rows
// chosen: znver4 x86-64-v3

void cross_products(int n, const float *restrict a, const float *restrict b, float *restrict out) {
  for (int i = 0; i < n; i++, a += 3, b += 3, out += 3) {
    out[0] = a[1] * b[2] - a[2] * b[1];
    out[1] = a[2] * b[0] - a[0] * b[2];
    out[2] = a[0] * b[1] - a[1] * b[0];
  }
}
