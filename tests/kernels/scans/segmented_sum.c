// The sum restarts at each flag.
// args: n=1100; head[n]=int(rand(0,11)==0); x[n]; out[n]
// expect: scan
// chosen: znver4 x86-64-v3
#include <stdint.h>

void segmented_sum(int n, const uint8_t *restrict head, const int32_t *restrict x,
                   int32_t *restrict out) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    if (head[i])
      sum = 0;
    sum += x[i];
    out[i] = sum;
  }
}
