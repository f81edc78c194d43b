// args: n=1100; dx=1.5; dy=-2.; dz=.25; p[3*n]
// expect: whole rows
// chosen: znver4 x86-64-v3
#include <stddef.h>

void move_points(size_t n, float dx, float dy, float dz, float *p) {
  for (float *end = p + 3 * n; p < end; p += 3) {
    p[0] = 2 * p[0] + dx;
    p[1] = 3 * p[1] + dy;
    p[2] = dz + p[2] * 5;
  }
}
