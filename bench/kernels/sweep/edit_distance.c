// The edit distance of two strings, with one row of memory.
// args: n=300; a[n]=rand(0,3); b[n]=rand(0,3); row[n+1]
// gets: znver4 x86-64-v3: vectorized, factor guard, previous value, clamped scan
#include <stdint.h>

int edit_distance(int n, const uint8_t *restrict a, const uint8_t *restrict b, int *restrict row) {
  for (int j = 0; j <= n; j++)
    row[j] = j;
  for (int i = 1; i <= n; i++) {
    int diagonal = row[0];
    row[0] = i;
    for (int j = 1; j <= n; j++) {
      int best = diagonal + (a[i - 1] != b[j - 1]);
      diagonal = row[j];
      if (row[j] + 1 < best)
        best = row[j] + 1;
      if (row[j - 1] + 1 < best)
        best = row[j - 1] + 1;
      row[j] = best;
    }
  }
  return row[n];
}
