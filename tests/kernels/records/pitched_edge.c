// Evens out two pixels in each row, where the four around them are close.
// args: n=200; pitch=9; image[pitch*n]=rand(100,130)
// expect: fields in words, scatter
#include <stdint.h>
#include <stdlib.h>

void pitched_edge(int n, long pitch, uint8_t *image) {
  for (int y = 0; y < n; y++) {
    uint8_t *p = image + y * pitch + 3;
    int before = p[-3], left = p[-1], right = p[0], after = p[2];
    if (abs(before - after) < 12) {
      p[-1] = (3 * left + right) >> 2;
      p[0] = (left + 3 * right) >> 2;
    }
  }
}
