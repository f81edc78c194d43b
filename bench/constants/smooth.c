// The taps of a filter.
// args: n=2000; k=5; taps[k]=(1,4,6,4,1)[i]; x[n+k]; y[n]
// const: k=5
// const: taps=[1,4,6,4,1]
#include <stdint.h>

void smooth(long n, long k, const int32_t taps[restrict k], const uint8_t *restrict x,
            uint8_t *restrict y) {
  for (long i = 0; i < n; i++) {
    int32_t sum = 0;
    for (long j = 0; j < k; j++)
      sum += taps[j] * x[i + j];
    y[i] = sum >> 4;
  }
}
