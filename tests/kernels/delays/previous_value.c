// Each iteration uses the value that the one before computed.
// args: n=1100; first=5; x[n]; out[n]
// expect: previous value
// chosen: znver4 x86-64-v3
#include <stddef.h>

void previous_value(size_t n, float first, const float *restrict x, float *restrict out) {
  float before = first;
  for (size_t i = 0; i < n; i++) {
    float now = x[i] * x[i];
    out[i] = now - before;
    before = now;
  }
}
