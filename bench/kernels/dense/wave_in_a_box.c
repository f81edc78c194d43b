// One time step of the wave equation, with a seven-point stencil.
// args: n=24; past[n**3]; now[n**3]; next[n**3]
// gets: znver4: vectorized, previous value
// gets: x86-64-v3: vectorized

void wave_in_a_box(int n, const float past[restrict n][n][n], const float now[restrict n][n][n],
                   float next[restrict n][n][n]) {
  for (int z = 1; z < n - 1; z++)
    for (int y = 1; y < n - 1; y++)
      for (int x = 1; x < n - 1; x++) {
        float around = now[z][y][x - 1] + now[z][y][x + 1] + now[z][y - 1][x] + now[z][y + 1][x] +
                       now[z - 1][y][x] + now[z + 1][y][x];
        next[z][y][x] = 0.5f * now[z][y][x] - past[z][y][x] + 0.25f * around;
      }
}
