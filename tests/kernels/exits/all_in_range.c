// A flag is set on the way out.
// args: n=1100; at=rand(0,2*n); x[n]=pick(-101,101) if i==at else rand(-100,100)
// expect: early exit
// chosen: znver4 x86-64-v3
#include <stdbool.h>
#include <stdint.h>

bool all_in_range(const int8_t *x, int n) {
  bool valid = true;
  for (int i = 0; i < n; ++i)
    if (x[i] < -100 || x[i] > 100) {
      valid = false;
      break;
    }
  return valid;
}
