// Distances start small, and pass 16 bits in the middle of a row.
// args: n=300; a[4]=rand(0,3); b[n]=rand(0,3); row[n+1]=i if i<n*2//3 else -i*300
// gets: znver4 x86-64-v3: vectorized, clamped scan, factor guard
#include <stddef.h>
#include <stdint.h>

static int least(int a, int b) { return a < b ? a : b; }

void scores_outgrow_their_lanes(int n, const uint8_t *restrict a, const uint8_t *restrict b,
                                int *restrict row) {
  for (int i = 0; i < 2 + n % 3; i++) {
    int diagonal = i, left = i;
    for (int j = 0; j < n; j++) {
      int up = row[j];
      row[j] = left = least(least(up, left) + 1, diagonal + (a[i] != b[j]));
      diagonal = up;
    }
  }
}
