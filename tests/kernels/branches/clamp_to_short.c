// Rounds floats to 16 bits, with a branch for each limit.
// args: n=1100; x[n]=pick(rand(-50000.0,50000.0),32767.0,-32768.0,inf,-inf); out[n]
// overlap: never
// expect: early clamp
#include <math.h>
#include <stdint.h>

void clamp_to_short(int n, const float *x, int16_t *out) {
  for (int i = 0; i < n; i++)
    if (x[i] < -32768)
      out[i] = INT16_MIN;
    else if (x[i] > 32767)
      out[i] = INT16_MAX;
    else
      out[i] = (int16_t)rintf(x[i]);
}
