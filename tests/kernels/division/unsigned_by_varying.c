// Unsigned 32-bit remainders, with operands past 2**31.
// args: n=1100; a[n]=pick(2**32-1,rand(0,2**32-1)); b[n]=pick(1,2**32-1,rand(1,2**rand(1,31)))
// expect: division in floating point, reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

uint64_t unsigned_by_varying(size_t n, const uint32_t *a, const uint32_t *b) {
  uint64_t sum = 0;
  for (size_t i = 0; i < n; i++)
    sum += a[i] % b[i];
  return sum;
}
