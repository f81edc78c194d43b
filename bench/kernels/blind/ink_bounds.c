// Finds the first and last columns of a glyph's bitmap that have ink.
// args: n=32; width=24; bitmap[n*width]=rand(0,255) if abs(i%width-11)<7 else 0; box[2]
// gets: znver4 x86-64-v3: vectorized, reduction
#include <stdint.h>

void ink_bounds(const uint8_t *bitmap, int width, int n, int *box) {
  int left = width, right = -1;
  for (int y = 0; y < n; y++)
    for (int x = 0; x < width; x++)
      if (bitmap[y * width + x]) {
        if (x < left)
          left = x;
        if (x > right)
          right = x;
      }
  box[0] = left;
  box[1] = right;
}
