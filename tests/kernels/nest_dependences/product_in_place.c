// Shortest paths: the result is also both operands.
// args: n=20; d[n*n]=rand(1,99)
// expect: split range
// chosen: znver4 x86-64-v3

void product_in_place(int n, int *d) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) {
        int via = d[i * n + k] + d[k * n + j];
        d[i * n + j] = via < d[i * n + j] ? via : d[i * n + j];
      }
}
