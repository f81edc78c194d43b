// args: n=1100; period=rand(0,5); k=rand(0,7); out[n]
// expect: division by multiplication
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

unsigned cursor_starts_outside(size_t n, unsigned period, unsigned k, uint32_t *out) {
  for (size_t i = 0; i < n; i++) {
    out[i] = k;
    k = k + 1 == period ? 0 : k + 1;
  }
  return k;
}
