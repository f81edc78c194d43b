// The array is rotated by a parameter.
// args: n=1100; by=300; x[n]; out[n]
// expect: split range
#include <stdint.h>

void rotate_by(int n, int by, const int16_t *restrict x, int16_t *restrict out) {
  for (int i = 0; i < n; i++)
    out[i] = x[(i + by) % n];
}
