// The second pass of a distance transform goes up and to the left.
// args: n=140; w=n+2; d[(n+1)*w]=rand(0,250)
// expect: wavefront
#include <stddef.h>
#include <stdint.h>

static int least(int a, int b) { return a < b ? a : b; }

void chamfer_backwards(int n, int64_t w, uint8_t *d) {
  for (long y = n - 1; y >= 0; y--)
    for (long x = w - 2; x >= 1; x--) {
      uint8_t *p = d + y * w + x;
      *p = least(least(*p, p[1] + 3), least(p[w] + 3, least(p[w - 1], p[w + 1]) + 4));
    }
}
