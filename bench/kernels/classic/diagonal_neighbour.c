// Dependence testing: each row depends on the row above, one column over.
// args: n=96; cost[n*n]; step[n*n]
// gets: znver4 x86-64-v3: vectorized

void diagonal_neighbour(int n, float *restrict cost, const float *restrict step) {
  for (int r = 1; r < n; r++)
    for (int c = 1; c < n; c++)
      cost[r * n + c] = 0.5f * cost[(r - 1) * n + c - 1] + step[r * n + c];
}
