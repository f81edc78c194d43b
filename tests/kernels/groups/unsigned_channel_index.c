// An index of 32 bits without a sign, which may wrap.
// args: n=1100; x[2*n]; out[n]
// gets: znver4 x86-64-v3: vectorized, wrap guard
#include <stddef.h>
#include <stdint.h>

void unsigned_channel_index(unsigned n, const float *restrict x, float *restrict out) {
  for (unsigned i = 0; i < n; i++) {
    float total = 0;
    for (unsigned c = 0; c < 2; c++)
      total += x[i * 2 + c];
    out[i] = total;
  }
}
