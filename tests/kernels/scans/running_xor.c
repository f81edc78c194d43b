// An exclusive-or scan with moving pointers.
// args: n=1100; x[n]=rand(0,2**64-1); out[n]
// expect: scan
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void running_xor(const uint64_t *x, size_t n, uint64_t *out) {
  for (uint64_t state = 5; n; n--)
    *out++ = state ^= *x++;
}
