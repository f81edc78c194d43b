// Relaxation in place, on the cells of one colour and then the other.
// args: n=96; source[n*n]; u[n*n]
// gets: znver4: vectorized, interleave group
// gets: x86-64-v3: vectorized, interleave group, scatter

void red_black_sweep(int n, const double *restrict source, double *restrict u) {
  for (int colour = 0; colour < 2; colour++)
    for (int y = 1; y < n - 1; y++)
      for (int x = 1 + ((y + colour) & 1); x < n - 1; x += 2) {
        int at = y * n + x;
        u[at] = 0.25 * (u[at - 1] + u[at + 1] + u[at - n] + u[at + n] - source[at]);
      }
}
