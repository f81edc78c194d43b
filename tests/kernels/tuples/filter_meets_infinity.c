// With positive factors, an infinity stays one.
// args: n=1100; x[n]=inf if i==n*2//3 else rand(-1.,1.); y[n]
// fp: relaxed
// expect: matrix scan
#include <stddef.h>
#include <stdint.h>

void filter_meets_infinity(size_t n, const float *restrict x, float *restrict y) {
  float last = 0, before = 0;
  for (size_t i = 0; i < n; i++) {
    float now = x[i] + 0.5f * last + 0.25f * before;
    before = last;
    y[i] = last = now;
  }
}
