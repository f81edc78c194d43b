// A byte wraps, and only then meets its floor.
// args: n=1100; x[n]=100 if rand(0,99)==0 else rand(-9,9); y[n]
// expect: clamped scan
#include <stddef.h>
#include <stdint.h>

void wrapping_byte_with_floor(size_t n, const int8_t *restrict x, int8_t *restrict y) {
  int8_t s = 0;
  for (size_t i = 0; i < n; i++) {
    s = (int8_t)(s + x[i]);
    s = s < -20 ? -20 : s;
    y[i] = s;
  }
}
