// Dynamic time warping of two series.
// args: n=200; a[n]; b[n]; cost[(n+1)*(n+1)]=rand(0.,1.)
// gets: znver4 x86-64-v3: vectorized, forwarded, wavefront, register transpose, interleave group
#include <math.h>

float warp_distance(int n, const float *restrict a, const float *restrict b, float *restrict cost) {
  int w = n + 1;
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= n; j++) {
      float up = cost[(i - 1) * w + j], left = cost[i * w + j - 1],
            both = cost[(i - 1) * w + j - 1];
      float least = up < left ? up : left;
      cost[i * w + j] = fabsf(a[i - 1] - b[j - 1]) + (both < least ? both : least);
    }
  return cost[n * w + n];
}
