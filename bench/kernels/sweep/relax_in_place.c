// One Gauss-Seidel sweep.
// args: n=200; grid[n*n]
// gets: znver4 x86-64-v3: vectorized, forwarded, wavefront, register transpose
void relax_in_place(int n, float *grid) {
  for (int y = 1; y < n - 1; y++)
    for (int x = 1; x < n - 1; x++)
      grid[y * n + x] = 0.25f * (grid[y * n + x - 1] + grid[y * n + x + 1] + grid[(y - 1) * n + x] +
                                 grid[(y + 1) * n + x]);
}
