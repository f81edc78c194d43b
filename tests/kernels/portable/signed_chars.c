// A char is signed, and halves are rounded at each step, on every target.
// args: n=1100; x[n]; y[n]
// fp: portable
// expect: vectorized
#include <math.h>
#include <stddef.h>

void signed_chars(size_t n, const int *x, float *restrict y) {
  for (size_t i = 0; i < n; i++) {
    _Float16 h = (char)x[i];
    y[i] = h * (_Float16)0.37 * h + h;
  }
}
