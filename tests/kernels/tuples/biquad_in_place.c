// A filter in transposed form, whose state is in memory.
// args: n=1100; state[2]; x[n]
// fp: relaxed
// expect: matrix scan
#include <stddef.h>
#include <stdint.h>

void biquad_in_place(size_t n, float *restrict state, float *restrict x) {
  float z1 = state[0], z2 = state[1];
  for (size_t i = 0; i < n; i++) {
    float in = x[i], out = 0.3f * in + z1;
    z1 = -0.6f * in + 0.6f * out + z2;
    z2 = in - 0.3f * out;
    x[i] = out;
  }
  state[0] = z1;
  state[1] = z2;
}
