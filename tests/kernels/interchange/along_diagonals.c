// The dependence points forwards in both loops.
// args: n=40; a[n*n]; b[n*n]
// expect: interchange

void along_diagonals(int n, float a[restrict n][n], const float b[restrict n][n]) {
  for (int c = 1; c < n; c++)
    for (int r = 1; r < n; r++)
      a[r][c] = a[r - 1][c - 1] + b[r][c];
}
