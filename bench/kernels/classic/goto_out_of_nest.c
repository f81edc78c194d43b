// Control flow: a jump leaves two loops at once.
// args: n=100; grid[n*n]=2. if i==n*n-7 else rand(-1.,1.)
// gets: znver4 x86-64-v3: vectorized, early exit

int goto_out_of_nest(int n, const float *grid) {
  int r, c;
  for (r = 0; r < n; r++)
    for (c = 0; c < n; c++)
      if (grid[r * n + c] > 1.5f)
        goto found;
  return -1;
found:
  return r * 1000 + c;
}
