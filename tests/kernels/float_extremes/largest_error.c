// The largest absolute difference, walking backward.
// args: n=1100; a[n]; b[n]
// expect: reversed access, exact float extreme
// chosen: znver4 x86-64-v3
#include <math.h>

float largest_error(int n, const float *a, const float *b) {
  float worst = 0;
  for (int i = n - 1; i >= 0; i--) {
    float error = fabsf(a[i] - b[i]);
    if (worst < error)
      worst = error;
  }
  return worst;
}
