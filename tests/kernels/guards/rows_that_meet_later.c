// The rows that are read go up and those that are written go down, so only some of them overlap.
// args: n=70; rows=9; up=35; down=-33; image[700]
// gets: znver4 x86-64-v3: vectorized, alias guard
#include <stdint.h>

void rows_that_meet_later(int n, int rows, int up, int down, uint8_t *image) {
  const uint8_t *from = image;
  uint8_t *to = image + 345;
  for (int y = 0; y < rows; y++, from += up, to += down)
    for (int x = 0; x < n; x++)
      to[x] = from[x] * 3 + 1;
}
