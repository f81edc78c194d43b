// Turns a radio's unsigned I and Q bytes into the phase step from sample to sample, unscaled.
// args: n=2048; iq[2*n]; out[n]
// gets: znver4 x86-64-v3: vectorized, records in lanes, interleave group, previous value
#include <stddef.h>
#include <stdint.h>

void discriminate(const uint8_t *iq, float *out, size_t n) {
  float last_i = 0, last_q = 0;
  for (size_t k = 0; k < n; k++) {
    float i = iq[2 * k] - 127.5f, q = iq[2 * k + 1] - 127.5f;
    out[k] = (q * last_i - i * last_q) / (i * i + q * q);
    last_i = i;
    last_q = q;
  }
}
