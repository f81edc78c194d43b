// The cap is a parameter.
// args: n=1100; cap=rand(0,255*n); x[n]
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stdint.h>

int sum_up_to_cap(int n, int cap, const uint8_t *x) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    sum += x[i];
    if (sum > cap)
      sum = cap;
  }
  return sum;
}
