// A 32-bit index may wrap, and in some calls it does.
// args: n=1100; base=pick(0,2**32-n//2-1); x[n+1]; out[n]
// expect: split range, wrap guard
// chosen: znver4 x86-64-v3
#include <stdint.h>

void unsigned_offset(unsigned n, unsigned base, const int32_t *restrict x, int32_t *restrict out) {
  for (unsigned i = 0; i < n; i++) {
    unsigned at = base + i;
    out[i] = at <= n ? x[at] : -1;
  }
}
