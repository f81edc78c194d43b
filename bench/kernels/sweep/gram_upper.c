// The upper triangle of a Gram matrix, mirrored as it goes.
// args: n=64; rows=100; data[100*n]; gram[n*n]
// gets: znver4 x86-64-v3: vectorized, scatter, unroll and jam, outer loop, masked store
void gram_upper(int n, int rows, const double *restrict data, double *restrict gram) {
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++) {
      gram[i * n + j] = 0;
      for (int k = 0; k < rows; k++)
        gram[i * n + j] += data[k * n + i] * data[k * n + j];
      gram[j * n + i] = gram[i * n + j];
    }
}
