// Two loops that run as one, with a private array.
// args: n=1100; x[3*n]; y[3*n]
// overlap: never

void private_in_collapsed_nest(int n, const int *x, int *y) {
  int t[4];
#pragma omp simd collapse(2) private(t)
  for (int row = 0; row < 3; row++)
    for (int column = 0; column < n; column++) {
      int i = row * n + column;
      t[0] = x[i];
      t[1] = 2 * x[i];
      t[2] = 3 * x[i];
      t[3] = 4 * x[i];
      y[i] = t[x[i] & 3];
    }
}
