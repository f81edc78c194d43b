// Dependence testing: two indices cross in the middle.
// args: n=4000; x[n]; bias[n]
// gets: znver4 x86-64-v3: vectorized, split range, reversed access

void mirror_in_place(int n, float *restrict x, const float *restrict bias) {
  for (int i = 0; i < n; i++)
    x[i] = bias[i] - 0.5f * x[n - 1 - i];
}
