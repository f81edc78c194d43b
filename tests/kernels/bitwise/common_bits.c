// An and of 64-bit words, by pointer.
// args: n=1100; x[n]=2**64-1-(1<<rand(0,63) if rand(0,n)<30 else 0)
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

uint64_t common_bits(const uint64_t *x, size_t n) {
  uint64_t common = ~0ull;
  while (n--)
    common &= *x++;
  return common;
}
