// Reductions: the row and column of a matrix's maximum.
// args: n=90; image[n*n]
// gets: znver4 x86-64-v3: vectorized, index reduction

int brightest_cell(int n, const float *image) {
  float peak = -2;
  int row = 0, column = 0;
  for (int r = 0; r < n; r++)
    for (int c = 0; c < n; c++)
      if (image[r * n + c] > peak) {
        peak = image[r * n + c];
        row = r;
        column = c;
      }
  return row * 1000 + column;
}
