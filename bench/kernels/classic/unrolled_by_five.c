// Rerolling: a loop that was unrolled by hand.
// args: n=4000; k=.5; x[n]; y[n]; out[n]
// gets: znver4 x86-64-v3: vectorized, rerolled

void unrolled_by_five(int n, float k, const float *restrict x, const float *restrict y,
                      float *restrict out) {
  for (int i = 0; i + 5 <= n; i += 5) {
    out[i] = x[i] * k - y[i];
    out[i + 1] = x[i + 1] * k - y[i + 1];
    out[i + 2] = x[i + 2] * k - y[i + 2];
    out[i + 3] = x[i + 3] * k - y[i + 3];
    out[i + 4] = x[i + 4] * k - y[i + 4];
  }
}
