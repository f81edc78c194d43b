// A pragma keeps the loop scalar.
// args: n=1100; x[n]
// refuse: disabled
#include <stdint.h>

void switched_off(int n, int32_t *x) {
#pragma clang loop vectorize(disable)
  for (int i = 0; i < n; i++)
    x[i] += i;
}
