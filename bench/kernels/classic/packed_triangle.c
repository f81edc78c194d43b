// Inductions: a counter runs on through a triangular nest.
// args: n=128; x[n]; packed[n*(n+1)//2]
// gets: znver4 x86-64-v3: vectorized

void packed_triangle(int n, const float *restrict x, float *restrict packed) {
  int k = 0;
  for (int r = 0; r < n; r++)
    for (int c = 0; c <= r; c++)
      packed[k++] = x[r] * x[c];
}
