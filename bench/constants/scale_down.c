// A float divisor that is a power of two.
// args: n=2000; divisor=256.0; x[n]; y[n]
// const: divisor=256
void scale_down(long n, double divisor, const double *restrict x, double *restrict y) {
  for (long i = 0; i < n; i++)
    y[i] = x[i] / divisor;
}
