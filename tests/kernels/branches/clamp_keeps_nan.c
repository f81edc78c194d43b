// Clamps floats on both sides, and lets a NaN and a negative zero through.
// args: n=1100; x[n]=pick(rand(-1.0,3.0),0.0,-0.0,2.0,nan); out[n]
// expect: vectorized
#include <stddef.h>

void clamp_keeps_nan(int n, const float *x, float *out) {
  for (int i = 0; i < n; i++)
    out[i] = x[i] > 2 ? 2 : x[i] < 0 ? 0 : x[i];
}
