// A square filter whose size is known only at run time.
// args: n=64; size=5; weights[size*size]; in[(n+size)*(n+size)]; out[n*n]
// gets: znver4 x86-64-v3: vectorized, outer loop

void convolve_image(int n, int size, const float *restrict weights, const float *restrict in,
                    float *restrict out) {
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      float sum = 0;
      for (int v = 0; v < size; v++)
        for (int u = 0; u < size; u++)
          sum += weights[v * size + u] * in[(y + v) * (n + size) + x + u];
      out[y * n + x] = sum;
    }
}
