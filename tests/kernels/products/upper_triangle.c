// The dot products of all pairs of rows, above the diagonal.
// args: n=70; depth=5; a[n*depth]; out[n*n]
// expect: unroll and jam, transposed panel

void upper_triangle(int n, int depth, const float *a, float *out) {
  for (int p = 0; p < n - 1; p++)
    for (int q = p + 1; q < n; q++)
      for (int k = 0; k < depth; k++)
        out[p * n + q] += a[p * depth + k] * a[q * depth + k];
}
