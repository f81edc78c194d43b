// Indices are clamped to the array.
// args: n=1100; x[n]; out[n]
// expect: split range

static int clamp(int i, int n) { return i < 0 ? 0 : i >= n ? n - 1 : i; }

void clamped_taps(int n, const float *restrict x, float *restrict out) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = -2; k <= 2; k++)
      sum += x[clamp(i + k, n)];
    out[i] = sum;
  }
}
