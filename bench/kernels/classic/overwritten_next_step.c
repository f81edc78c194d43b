// Reordering: each element is written twice, one step apart.
// args: n=4000; x[n]; y[n]; out[n+1]
// gets: znver4 x86-64-v3: vectorized

void overwritten_next_step(int n, const float *restrict x, const float *restrict y,
                           float *restrict out) {
  for (int i = 0; i < n; i++) {
    out[i] = x[i] + y[i];
    out[i + 1] = x[i] * y[i];
  }
}
