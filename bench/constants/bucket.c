// A 64-bit divisor.
// args: n=2000; width=3600; time[n]=rand(0,2000000000); out[n]
// const: width=3600
#include <stdint.h>

void bucket(int n, int64_t width, const int64_t *restrict time, int64_t *restrict out) {
  for (int i = 0; i < n; i++)
    out[i] = time[i] / width;
}
