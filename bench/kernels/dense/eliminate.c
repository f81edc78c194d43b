// Gaussian elimination on a copy of a matrix with a dominant diagonal.
// args: n=64; a[n*n]=n+1. if i%(n+1)==0 else rand(-1.,1.); u[n*n]
// gets: znver4 x86-64-v3: vectorized

void eliminate(int n, const float *restrict a, float *restrict u) {
  for (int i = 0; i < n * n; i++)
    u[i] = a[i];
  for (int pivot = 0; pivot < n; pivot++)
    for (int r = pivot + 1; r < n; r++) {
      float factor = u[r * n + pivot] / u[pivot * n + pivot];
      for (int c = pivot + 1; c < n; c++)
        u[r * n + c] -= factor * u[pivot * n + c];
    }
}
