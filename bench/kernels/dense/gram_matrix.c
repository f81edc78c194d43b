// The dot products of all pairs of columns, in the lower triangle.
// args: n=64; rows=48; a[rows*n]; gram[n*n]
// gets: znver4 x86-64-v3: vectorized, unroll and jam, outer loop, masked store

void gram_matrix(int n, int rows, const float *restrict a, float *restrict gram) {
  for (int p = 0; p < n; p++)
    for (int q = 0; q <= p; q++) {
      float sum = 0;
      for (int r = 0; r < rows; r++)
        sum += a[r * n + p] * a[r * n + q];
      gram[p * n + q] = sum;
    }
}
