// Two vectors become three, and the output is written from its end.
// args: n=200; x[8*n]; out[12*n]
// expect: wider vectors
#include <stddef.h>

typedef float floats __attribute__((vector_size(16), aligned(1), may_alias));

void vector_groups_downwards(size_t n, const float *restrict x, float *restrict out) {
  floats *to = (floats *)out + 3 * n;
  for (const floats *in = (const floats *)x; n--; in += 2) {
    *--to = in[0] * in[1];
    *--to = in[1];
    *--to = in[0] - in[1];
  }
}
