// One accumulator is added to and subtracted from in each iteration.
// args: n=1100; a[n]; b[n]
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stdint.h>

int64_t chained_terms(int n, const int32_t *a, const int16_t *b) {
  int64_t balance = 17;
  for (int i = 0; i < n; i++) {
    balance += a[i];
    balance -= b[i];
    balance += i;
  }
  return balance;
}
