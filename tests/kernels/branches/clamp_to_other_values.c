// The constants are not what the conversion gives at the limits.
// args: n=1100; x[n]=pick(rand(-200.0,200.0),100.0,-100.0,0.0,-0.0); out[n]; signs[n]
// expect: vectorized
#include <stddef.h>

void clamp_to_other_values(int n, const float *x, int *restrict out, float *restrict signs) {
  for (int i = 0; i < n; i++) {
    out[i] = x[i] >= 100 ? 99 : x[i] <= -100 ? -100 : (int)x[i];
    signs[i] = x[i] <= 0 ? 0 : x[i] * 2;
  }
}
