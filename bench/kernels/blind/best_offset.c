// Tries each horizontal offset for a block of 8 by 8, and returns the one that matches best.
// args: n=48; pitch=n+8; block[64]; reference[8*pitch]
// gets: znver4 x86-64-v3: vectorized, outer loop, index reduction
#include <stdint.h>
#include <stdlib.h>

int best_offset(const uint8_t *block, const uint8_t *reference, int pitch, int n) {
  int best = 0, least = 1 << 30;
  for (int dx = 0; dx < n; dx++) {
    int cost = 0;
    for (int y = 0; y < 8; y++)
      for (int x = 0; x < 8; x++)
        cost += abs(block[y * 8 + x] - reference[y * pitch + x + dx]);
    if (cost < least) {
      least = cost;
      best = dx;
    }
  }
  return best;
}
