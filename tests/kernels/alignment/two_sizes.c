// The wider of two stores is aligned, and the counter is data.
// args: n=1105; x[n]; low[n]; wide[n]
// expect: aligned stores

void two_sizes(int n, const int *restrict x, short *restrict low, int *restrict wide) {
  for (int i = 0; i < n; i++) {
    low[i] = (short)x[i];
    wide[i] = x[i] + i;
  }
}
