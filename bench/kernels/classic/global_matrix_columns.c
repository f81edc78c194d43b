// Global arrays: a fixed matrix is filled by rows and summed down its columns.
// args: x[64]; out[64]
// gets: znver4 x86-64-v3: vectorized, outer loop

enum { Size = 64 };
float grid[Size][Size];

void global_matrix_columns(const float *restrict x, float *restrict out) {
  for (int r = 0; r < Size; r++)
    for (int c = 0; c < Size; c++)
      grid[r][c] = x[r] - x[c];
  for (int c = 0; c < Size; c++)
    for (int r = 1; r < Size; r++)
      grid[r][c] += 0.5f * grid[r - 1][c];
  for (int c = 0; c < Size; c++)
    out[c] = grid[Size - 1][c];
}
