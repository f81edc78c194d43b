// Two sums for each row, and then a loop that is better vectorized along it.
// args: n=70; width=19; in[n*width]; out[n*width]
// expect: register transpose, distribution
#include <math.h>

void normalize_rows(int n, int width, const float *in, float *out) {
  for (int r = 0; r < n; r++) {
    const float *row = in + r * width;
    float mean = 0, spread = 0;
    for (int c = 0; c < width; c++)
      mean += row[c];
    mean /= width;
    for (int c = 0; c < width; c++)
      spread += (row[c] - mean) * (row[c] - mean);
    float scale = 1 / sqrtf(spread / width + 1e-5f);
    for (int c = 0; c < width; c++)
      out[r * width + c] = (row[c] - mean) * scale;
  }
}
