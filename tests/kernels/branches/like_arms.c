// Both arms divide and take a root, of different operands.
// args: n=1100; k=3.0; x[n]=rand(-4.0,4.0); out[n]
// expect: merged arms
#include <math.h>

void like_arms(int n, float k, const float *x, float *out) {
  for (int i = 0; i < n; i++) {
    float v = x[i];
    out[i] = v > 1 ? sqrtf((v - 1) / k) : -sqrtf((1 - v) / (k + 1));
  }
}
