// Magnitudes and phases of interleaved pairs.
// args: n=2000; z[2*n]; size[n]; phase[n]
// fp: portable
// gets: znver4 x86-64-v3: vectorized, interleave group, vector math
#include <math.h>
#include <stddef.h>

void spectrum_to_polar(size_t n, const float *z, float *restrict size, float *restrict phase) {
  for (size_t i = 0; i < n; i++) {
    size[i] = hypotf(z[2 * i], z[2 * i + 1]);
    phase[i] = atan2f(z[2 * i + 1], z[2 * i]);
  }
}
