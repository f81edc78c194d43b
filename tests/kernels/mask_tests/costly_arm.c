// One arm of a choice is far dearer than the other.
// args: n=1100; x[n]=rand(-50.,1.); out[n]
// gets: znver4 x86-64-v3: vectorized, mask test
#include <stddef.h>
#include <stdint.h>

void costly_arm(int n, const float *restrict x, float *restrict out) {
  for (int i = n - 1; i >= 0; i--)
    out[i] = x[i] > 0 ? __builtin_sqrtf(x[i]) / (x[i] + 2) : x[i];
}
