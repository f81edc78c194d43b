// Adds two columns, and says whether any row overflowed.
// args: n=4000; a[n]=rand(-2**62,2**62); b[n]=rand(-2**61,2**61); out[n]
// reference: unoptimized
// gets: znver4 x86-64-v3: vectorized, reduction
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int checked_add_columns(size_t n, const int64_t *a, const int64_t *b, int64_t *out) {
  bool overflow = false;
  for (size_t i = 0; i < n; i++)
    overflow |= __builtin_add_overflow(a[i], b[i], &out[i]);
  return overflow;
}
