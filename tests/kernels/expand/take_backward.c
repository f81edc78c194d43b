// Both arrays are walked from their ends.
// args: n=1100; use[n]=rand(0,1); dense[n]; out[n]
// expect: reversed access, mask count, expand
// chosen: znver4 x86-64-v3
#include <stdint.h>

int take_backward(int n, const int32_t *restrict use, const uint32_t *restrict dense,
                  uint32_t *restrict out) {
  int k = n;
  for (int i = n - 1; i >= 0; i--)
    out[i] = use[i] ? dense[--k] : 0;
  return k;
}
