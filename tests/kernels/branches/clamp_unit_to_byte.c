// Scales doubles between 0 and 1 to bytes. A NaN gives zero.
// args: n=1100; x[n]=pick(rand(-1.0,2.0),0.0,-0.0,1.0,nan); out[n]
// expect: early clamp
#include <stddef.h>
#include <stdint.h>

static uint8_t level(double v) { return !(v > 0) ? 0 : v >= 1 ? 255 : (uint8_t)(v * 255); }

void clamp_unit_to_byte(size_t n, const double *x, uint8_t *out) {
  while (n--)
    *out++ = level(*x++);
}
