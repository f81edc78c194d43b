// Keeps the records of three floats whose second is positive.
// args: n=900; in[3*n]; out[3*n]
// expect: compress
#include <stddef.h>

size_t keep_triples(size_t n, const float *in, float *out) {
  size_t kept = 0;
  for (size_t i = 0; i < n; i++) {
    float x = in[3 * i], y = in[3 * i + 1], z = in[3 * i + 2];
    if (y > 0) {
      out[3 * kept] = x, out[3 * kept + 1] = y, out[3 * kept + 2] = z * 2;
      kept++;
    }
  }
  return kept;
}
