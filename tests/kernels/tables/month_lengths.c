// A constant table whose size is not a power of two.
// args: n=1100; month[n]=rand(1,12)
// expect: table in registers, reduction
// chosen: znver4 x86-64-v3
#include <stdint.h>

int month_lengths(unsigned n, const int32_t *month) {
  static const int32_t days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  int total = 0;
  for (unsigned i = 0; i < n; i++)
    total += days[month[i] - 1];
  return total;
}
