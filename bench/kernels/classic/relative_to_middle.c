// Dependence testing: the loop reads one element that it writes half way.
// args: n=4000; x[n]; y[n]
// gets: znver4 x86-64-v3: vectorized, split range

void relative_to_middle(int n, float *restrict x, const float *restrict y) {
  for (int i = 0; i < n; i++)
    x[i] = y[i] + 0.25f * x[n / 2];
}
