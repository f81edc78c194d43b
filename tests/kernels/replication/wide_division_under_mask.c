// 64-bit division, with zero divisors in the idle lanes.
// args: n=1100; a[n]=rand(0,2**64-1); b[n]=pick(0,rand(1,2**40)); out[n]
// expect: masked load, replication, masked store
#include <stddef.h>
#include <stdint.h>

void wide_division_under_mask(size_t n, const uint64_t *restrict a, const uint64_t *restrict b,
                              uint64_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    if (b[i])
      out[i] = a[i] / b[i] + a[i] % b[i];
}
