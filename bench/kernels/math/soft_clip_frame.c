// Four channels, with no loop.
// args: gain=1.5; x[4]; y[4]
// fp: portable
// gets: znver4 x86-64-v3: packed
#include <math.h>
#include <stddef.h>

void soft_clip_frame(float gain, const float *x, float *restrict y) {
  y[0] = tanhf(gain * x[0]);
  y[1] = tanhf(gain * x[1]);
  y[2] = tanhf(gain * x[2]);
  y[3] = tanhf(gain * x[3]);
}
