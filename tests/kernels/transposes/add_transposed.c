// The transposed operand is narrower than the others.
// args: n=37; a[n*n]; b[n*n]
// expect: register transpose
#include <stdint.h>

void add_transposed(int n, const int16_t a[restrict n][n], int32_t b[restrict n][n]) {
  for (int r = 0; r < n; r++)
    for (int c = 0; c < n; c++)
      b[r][c] += a[c][r] + r - c;
}
