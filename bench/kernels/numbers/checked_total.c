// Sums 64-bit integers, and gives up at the first overflow.
// args: n=4000; a[n]=2**63-1 if n%2 and i>=n-3 else rand(-10**12,10**12); result[1]
// gets: znver4 x86-64-v3: vectorized, checked sum, early exit
#include <stddef.h>
#include <stdint.h>

int checked_total(const int64_t *restrict a, size_t n, int64_t *restrict result) {
  int64_t total = 0;
  for (size_t i = 0; i < n; i++)
    if (__builtin_add_overflow(total, a[i], &total))
      return 1;
  *result = total;
  return 0;
}
