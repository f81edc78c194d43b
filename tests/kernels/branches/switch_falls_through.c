// Cases fall into each other.
// args: n=1100; level[n]=rand(-1,4); x[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stdint.h>

void switch_falls_through(int n, const int32_t *restrict level, float *restrict x) {
  for (int i = 0; i < n; i++) {
    float v = x[i];
    switch (level[i]) {
    case 3:
      v *= v;
    case 2:
      v += 2;
    case 0:
      v = -v;
    }
    x[i] = v;
  }
}
