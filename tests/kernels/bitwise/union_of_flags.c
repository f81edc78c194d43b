// An or of bytes.
// args: n=1100; x[n]=1<<rand(0,7) if rand(0,n)<4 else 0
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

uint8_t union_of_flags(size_t n, const uint8_t *x) {
  uint8_t all = 0;
  for (size_t i = 0; i < n; i++)
    all |= x[i];
  return all;
}
