// Tests spheres against the six planes of a view.
// args: n=500; spheres[4*n]=rand(0.,.2) if i%4==3 else rand(-1.,1.)
// args: planes[24]=.7 if i%4==3 else rand(-1.,1.); visible[n]
// gets: znver4 x86-64-v3: vectorized, interleave group, divergent inner loop, masked store
#include <stdint.h>

void cull_spheres(const float *spheres, const float *planes, uint8_t *visible, int n) {
  for (int i = 0; i < n; i++) {
    const float *s = spheres + 4 * i;
    visible[i] = 1;
    for (int p = 0; p < 6; p++) {
      const float *plane = planes + 4 * p;
      if (plane[0] * s[0] + plane[1] * s[1] + plane[2] * s[2] + plane[3] < -s[3]) {
        visible[i] = 0;
        break;
      }
    }
  }
}
