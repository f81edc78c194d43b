// A float sum for each of three channels.
// args: n=700; x[3*n]; out[3]
// fp: relaxed
// gets: znver4 x86-64-v3: vectorized, whole rows, reduction
#include <stddef.h>

void sums_by_channel(int n, const float *x, float *out) {
  float r = 0, g = 1, b = 2;
  for (int i = 0; i < n; i++) {
    r += x[3 * i] * x[3 * i];
    g += x[3 * i + 1] * x[3 * i + 1];
    b += x[3 * i + 2] * x[3 * i + 2];
  }
  out[0] = r, out[1] = g, out[2] = b;
}
