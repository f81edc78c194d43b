// Sweeps of a seven-point stencil through a helper, with two grids of 134 MB that swap.
// args: n=256; steps=16; a[n*n*n]=1.0+i%7; b[n*n*n]=1.0
static void sweep(long n, const double *restrict from, double *restrict to) {
  for (long z = 1; z < n - 1; z++)
    for (long y = 1; y < n - 1; y++)
      for (long x = 1; x < n - 1; x++) {
        const double *p = from + (z * n + y) * n + x;
        to[(z * n + y) * n + x] =
            0.4 * p[0] + 0.1 * (p[-1] + p[1] + p[-n] + p[n] + p[-n * n] + p[n * n]);
      }
}

void jacobi_3d(int n, int steps, double *a, double *b) {
  for (int t = 0; t < steps; t++) {
    sweep(n, a, b);
    double *old = a;
    a = b;
    b = old;
  }
}
