// The sum is in memory, and the arrays may overlap.
// args: n=37; m=11; depth=9; a[m*depth]; b[depth*n]; c[m*n]
// expect: unroll and jam, cache tiles

void accumulate_in_memory(int n, int m, int depth, const float *a, const float *b, float *c) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < depth; k++)
        c[i * n + j] += a[i * depth + k] * b[k * n + j];
}
