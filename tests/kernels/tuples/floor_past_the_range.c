// The sum outgrows the range in which maps compose, and then wraps.
// args: n=1100; start=pick(0,67000000,2147480000); x[n]=rand(-200000,1000000); y[n]
// expect: clamped scan
#include <stddef.h>
#include <stdint.h>

int floor_past_the_range(size_t n, int start, const int *restrict x, int *restrict y) {
  int s = start;
  for (size_t i = 0; i < n; i++) {
    s = (int)((unsigned)s + (unsigned)x[i]);
    s = s > -5 ? s : -5;
    y[i] = s;
  }
  return s;
}
