// Dependence testing: the loop reads one element that it writes half way.
// args: n=4000; x[n]; y[n]

void relative_to_middle(int n, float *restrict x, const float *restrict y) {
  for (int i = 0; i < n; i++)
    x[i] = y[i] + 0.25f * x[n / 2];
}
