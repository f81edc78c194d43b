// An expand feeds a scan.
// args: n=1100; changed[n]=rand(0,1); delta[n]; out[n]
// expect: mask count, expand, scan
// chosen: znver4
#include <stdint.h>

void decode_sparse_deltas(int n, const uint8_t *restrict changed, const int8_t *restrict delta,
                          int32_t *restrict out) {
  int value = 0;
  for (int i = 0; i < n; i++) {
    if (changed[i])
      value += *delta++;
    out[i] = value;
  }
}
