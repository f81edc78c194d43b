// Whether a quotient is needed depends on the running value.
// args: n=1100; a[n]; b[n]; out[n]
// expect: serial cycle

void quotient_that_a_sum_asks_for(int n, const float *restrict a, const float *restrict b,
                                  float *restrict out) {
  float level = 0;
  for (int i = 0; i < n; i++) {
    float x = a[i], y = b[i];
    level = level < 1 ? x / y : y;
    out[i] = level * x;
  }
}
