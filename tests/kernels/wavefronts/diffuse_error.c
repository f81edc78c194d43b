// Each pixel hands its error to four neighbours.
// args: n=140; w=n//2+3; image[(n+1)*w]=rand(0.,1.)
// expect: wavefront
#include <stddef.h>
#include <stdint.h>

void diffuse_error(int n, int w, float *image) {
  for (int y = 0; y < n; y++) {
    float *row = image + (size_t)y * w, *next = row + w;
    for (int x = 1; x < w - 1; x++) {
      float old = row[x], new = old > 0.5f, error = old - new;
      row[x] = new;
      row[x + 1] += error * 0.4375f;
      next[x - 1] += error * 0.1875f;
      next[x] += error * 0.3125f;
      next[x + 1] += error * 0.0625f;
    }
  }
}
