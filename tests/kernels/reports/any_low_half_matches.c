// Searches the low halves of 64-bit values. A shuffle ahead of `movmsk` was dropped, though it
// moved halves of lanes (llvm-project#67287, llvm-project#68369).
// args: n=300; x[n]=(rand(0,1)*7<<32)+(7 if i==n-1 else 3)
#include <stddef.h>
#include <stdint.h>

int32_t any_low_half_matches(size_t n, const uint64_t *x) {
  int32_t found = 0;
  for (size_t i = 0; i < n; i++)
    found += (uint32_t)x[i] == 7 || (uint32_t)(x[i] >> 1) == 9;
  return found != 0;
}
