// A reversed load whose idle lanes lie before the array.
// args: n=1100; use[n]=rand(0,1) if i<n//2 else 0; x[n//2]; out[n]
// expect: reversed access, masked load
// chosen: znver4 x86-64-v3
#include <stdint.h>

void masked_reversed_load(int n, const uint8_t *restrict use, const int32_t *restrict x,
                          int32_t *restrict out) {
  for (int i = 0; i < n; i++)
    out[i] = use[i] ? x[n / 2 - 1 - i] : 7;
}
