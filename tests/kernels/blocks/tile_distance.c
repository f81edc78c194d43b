// An 8 by 8 nest becomes one block with one reduction, at any pitch.
// args: n=20; pitch=rand(-n,n); other=rand(-n,n); a[14*n+8]; b[14*n+8]
// gets: znver4 x86-64-v3: packed
#include <stdint.h>
#include <stdlib.h>

int tile_distance(int n, long pitch, long other, const uint8_t *a, const uint8_t *b) {
  int total = 0;
  a += 7 * n;
  b += 7 * n;
  for (int y = 0; y < 8; y++, a += pitch, b += other)
    for (int x = 0; x < 8; x++)
      total += abs(a[x] - b[x]);
  return total;
}
