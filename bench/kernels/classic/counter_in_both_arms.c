// Inductions: a counter goes up by one on either path.
// args: n=4000; x[n]; y[n]; out[n]
// gets: znver4 x86-64-v3: vectorized

void counter_in_both_arms(int n, const float *restrict x, const float *restrict y,
                          float *restrict out) {
  int k = 0;
  for (int i = 0; i < n; i++)
    if (x[i] < y[i])
      out[k++] = y[i] - x[i];
    else
      out[k++] = x[i] * y[i];
}
