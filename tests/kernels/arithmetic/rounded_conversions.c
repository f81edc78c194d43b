// Rounds floats and doubles to integers of each width.
// args: n=1100; x[n]=pick(rand(-0.5,255.4),0.5,1.5,-0.0); y[n]=rand(-1e9,1e9); bytes[n]; halves[n]
// args: words[n]
// overlap: never
// expect: vectorized
#include <math.h>
#include <stdint.h>

void rounded_conversions(int n, const float *x, const double *y, uint8_t *restrict bytes,
                         int16_t *restrict halves, int32_t *restrict words) {
  for (int i = 0; i < n; i++) {
    bytes[i] = (uint8_t)rintf(x[i]);
    halves[i] = x[i] > 9 ? (int16_t)rintf(x[i] * -128) : 3;
    words[i] = (int32_t)rint(y[i]);
  }
}
