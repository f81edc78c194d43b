// Reordering: an element is read one step before it is overwritten.
// args: n=4000; x[n+1]; fresh[n]; change[n]

void read_before_overwrite(int n, double *restrict x, const double *restrict fresh,
                           double *restrict change) {
  for (int i = 0; i < n; i++) {
    x[i] = fresh[i] * 2;
    change[i] = x[i + 1] - x[i];
  }
}
