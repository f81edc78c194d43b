// The arrays trade places in each step, so they are apart only within one.
// args: n=36; steps=3; a[n*n]; b[n*n]
// expect: interchange

void swap_buffers(int n, int steps, float *a, float *b) {
  for (int step = 0; step < steps; step++) {
    for (int x = 1; x < n - 1; x++)
      for (int y = 0; y < n; y++)
        b[y * n + x] = 0.5f * (a[y * n + x - 1] + a[y * n + x + 1]);
    float *old = a;
    a = b;
    b = old;
  }
}
