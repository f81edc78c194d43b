// A loop unrolled by four, with signed indices.
// args: n=1100; a=1.5; x[n]; y[n]
// expect: rerolled
void four_at_a_time(int n, float a, const float *restrict x, float *restrict y) {
  for (int i = 0; i + 3 < n; i += 4) {
    y[i] += a * x[i];
    y[i + 1] += a * x[i + 1];
    y[i + 2] += a * x[i + 2];
    y[i + 3] += a * x[i + 3];
  }
}
