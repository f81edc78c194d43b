// args: n=1100; gain[n]; frames[2*n]
// expect: whole rows
// chosen: znver4
#include <stddef.h>

void gain_for_each_frame(size_t n, const float *restrict gain, float *restrict frames) {
  for (size_t i = 0; i < n; i++)
    if (gain[i] > -0.5f) {
      frames[2 * i] *= gain[i];
      frames[2 * i + 1] *= gain[i];
    }
}
