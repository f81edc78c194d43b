// Each row starts from the end of the last, so no two can overlap.
// args: n=100; m=70; row[m+1]
// refuse: dependence
#include <stddef.h>
#include <stdint.h>

void row_needs_last_end(int n, int m, unsigned *row) {
  for (int i = 0; i < n; i++) {
    unsigned left = row[m];
    for (int j = 1; j <= m; j++)
      row[j] = left = (left >> 1) + (row[j] ^ i);
  }
}
