// Each row of a table is a running sum.
// args: n=40; x[n*n]; table[n*n]
// expect: wavefront
#include <stdint.h>

void row_prefixes(int n, const uint32_t *x, uint32_t *table) {
  for (int r = 1; r < n; r++)
    for (int c = 1; c < n; c++)
      table[r * n + c] = table[r * n + c - 1] + x[r * n + c] + table[(r - 1) * n + c];
}
