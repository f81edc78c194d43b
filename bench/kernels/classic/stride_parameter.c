// Inductions: the step is a parameter, and is 1.
// args: n=4000; step=1; x[n]; y[n]
// gets: znver4 x86-64-v3: vectorized, stride guard

void stride_parameter(int n, int step, const float *restrict x, float *restrict y) {
  for (int i = 0; i < n; i += step)
    y[i] += x[i] * x[i];
}
