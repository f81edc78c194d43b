// A flag marks the first iteration.
// args: n=1100; x[n]; out[n]
// expect: peeled
#include <stdint.h>

void first_time_flag(int n, const int32_t *restrict x, int32_t *restrict out) {
  int first = 1;
  for (int i = 0; i < n; i++) {
    out[i] = first ? x[i] : x[i] - x[i - 1];
    first = 0;
  }
}
