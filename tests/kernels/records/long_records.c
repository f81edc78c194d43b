// Scattered fields of records of 64 bytes.
// args: n=300; in[32*n]; out[n]
// expect: fields in words
#include <stdint.h>

void long_records(int n, const int16_t *restrict in, int *restrict out) {
  for (int i = 0; i < n; i++, in += 32)
    out[i] = in[1] * in[2] - in[3] + in[13] * in[30] + in[31];
}
