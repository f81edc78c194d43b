// Reordering: an element is read one step before it is overwritten.
// args: n=4000; x[n+1]; fresh[n]; change[n]
// gets: znver4 x86-64-v3: vectorized

void read_before_overwrite(int n, double *restrict x, const double *restrict fresh,
                           double *restrict change) {
  for (int i = 0; i < n; i++) {
    x[i] = fresh[i] * 2;
    change[i] = x[i + 1] - x[i];
  }
}
