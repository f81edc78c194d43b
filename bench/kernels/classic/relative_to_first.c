// Dependence testing: the loop reads one element that it never writes.
// args: n=4000; x[n]; y[n]
// gets: znver4 x86-64-v3: vectorized

void relative_to_first(int n, double *restrict x, const double *restrict y) {
  for (int i = 1; i < n; i++)
    x[i] = y[i] - x[0];
}
