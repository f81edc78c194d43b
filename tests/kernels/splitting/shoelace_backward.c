// A backward loop carries the index of its neighbour, and its result is used afterwards.
// args: n=1100; x[n]; y[n]
// expect: peeled
#include <stdint.h>

int64_t shoelace_backward(int n, const int32_t *x, const int32_t *y) {
  int64_t area = 0;
  for (int i = n - 1, j = 0; i >= 0; j = i--)
    area += x[i] * y[j] - x[j] * y[i];
  return area;
}
