// Both neighbours, with the ends repeated.
// args: n=1100; x[n]; y[n]
// expect: split range
void clamped_neighbours(int n, const float *restrict x, float *restrict y) {
  for (int i = 0; i < n; i++)
    y[i] = (i > 0 ? x[i - 1] : x[0]) - (i < n - 1 ? x[i + 1] : x[i]);
}
