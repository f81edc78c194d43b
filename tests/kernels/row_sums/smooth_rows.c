// A recurrence along each row, in place.
// args: n=40; width=22; image[n*width]
// expect: register transpose
#include <stddef.h>

void smooth_rows(size_t n, size_t width, float *image) {
  for (size_t y = 0; y < n; y++) {
    float level = 0;
    for (size_t x = 0; x < width; x++)
      image[y * width + x] = level = 0.75f * level + 0.25f * image[y * width + x];
  }
}
