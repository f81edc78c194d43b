// Each step has its own limits, under conditions, with resets.
// args: n=1100; x[n]; low[n]; high[n]; kind[n]=rand(0,9); y[n]
// expect: clamped scan
#include <stddef.h>
#include <stdint.h>

int64_t limits_from_arrays(size_t n, const int64_t *restrict x, const int64_t *restrict low,
                           const int64_t *restrict high, const uint8_t *restrict kind,
                           int64_t *restrict y) {
  int64_t s = 7;
  for (size_t i = 0; i < n; i++) {
    y[i] = s;
    int64_t sum = s + x[i], floor = low[i], ceiling = high[i];
    if (kind[i] & 1)
      sum = sum < floor ? floor : sum;
    if (kind[i] & 2)
      sum = sum > ceiling ? ceiling : sum;
    s = kind[i] == 8 ? x[i] : sum;
  }
  return s;
}
