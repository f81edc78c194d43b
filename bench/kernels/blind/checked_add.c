// Adds two columns of money, and stops at the first row that overflows.
// args: n=2048; a[n]=rand(-99999999,99999999); b[n]=rand(-99999999,99999999); sum[n]
// gets: znver4 x86-64-v3: vectorized, early exit
#include <stddef.h>
#include <stdint.h>

ptrdiff_t checked_add(const int64_t *a, const int64_t *b, int64_t *sum, size_t n) {
  for (size_t i = 0; i < n; i++)
    if (__builtin_add_overflow(a[i], b[i], &sum[i]))
      return i;
  return -1;
}
