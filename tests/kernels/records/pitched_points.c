// Points of three floats, read and written at run-time pitches.
// args: n=300; from=5; to=4; in[from*n]; out[to*n]
// expect: fields in words
#include <stddef.h>

void pitched_points(size_t n, size_t from, size_t to, const float *in, float *out) {
  for (size_t i = 0; i < n; i++) {
    float x = in[i * from], y = in[i * from + 1], z = in[i * from + 2];
    out[i * to] = y * z, out[i * to + 1] = z - x, out[i * to + 2] = x;
  }
}
