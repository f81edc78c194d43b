// Sums 64-bit integers into a 128-bit total, returned as two halves.
// args: n=4000; a[n]=rand(-2**63,2**63-1); halves[2]
// gets: znver4 x86-64-v3: vectorized, halves, wide sum
#include <stddef.h>
#include <stdint.h>

void wide_total(const int64_t *restrict a, size_t n, uint64_t *restrict halves) {
  __int128 total = 0;
  for (size_t i = 0; i < n; i++)
    total += a[i];
  halves[0] = (uint64_t)total;
  halves[1] = (uint64_t)(total >> 64);
}
