// The rows of x overlap. That must not be hidden by the cycle on y, which could run lane by lane.
// args: n=70; m=5; a[n+m]; x[n+m]; y[n]
#include <stddef.h>

void beside_serial_cycle(long n, int m, const float *restrict a, float *restrict x,
                         float *restrict y) {
  size_t kept = 0;
  for (long i = 0; i < n; i++) {
    if (a[i] > 0)
      y[kept++] = -a[i];
    float s = 0;
    for (int j = 0; j < m; j++) {
      s = s * 31 + (float)(i & 15);
      x[i + j] = a[i + j] - (float)i;
    }
    y[i] = s;
  }
}
