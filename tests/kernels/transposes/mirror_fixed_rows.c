// The rows have a constant length, and are read backwards.
// args: n=50; in[n*24]; out[n*24]
// expect: register transpose

void mirror_fixed_rows(int n, const float *restrict in, float *restrict out) {
  for (int c = 0; c < 24; c++)
    for (int r = 0; r < n; r++)
      out[c * n + r] = 2 * in[r * 24 + 23 - c];
}
