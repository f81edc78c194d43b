// One maximum takes three elements in each iteration.
// args: n=1100; x[3*n]=rand(-30000,30000)
// expect: rerolled, reduction
#include <stddef.h>
#include <stdint.h>

int unrolled_maximum(size_t n, const int16_t *x) {
  int top = -40000;
  for (size_t i = 0; i < 3 * n; i += 3) {
    top = x[i] > top ? x[i] : top;
    top = x[i + 1] > top ? x[i + 1] : top;
    top = x[i + 2] > top ? x[i + 2] : top;
  }
  return top;
}
