// Recurrences: a second-order filter, which is serial under strict rules.
// args: n=2000; x[n]; y[n+2]
// gets: znver4 x86-64-v3: scalar, forwarded, serial cycle

void resonator(int n, const float *restrict x, float *restrict y) {
  for (int i = 0; i < n; i++)
    y[i + 2] = x[i] + 1.2f * y[i + 1] - 0.5f * y[i];
}
