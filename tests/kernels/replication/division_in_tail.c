// Lanes past the end must not divide by zero.
// args: n=1100; out[n]
// expect: replication
#include <stddef.h>
#include <stdint.h>

void division_in_tail(size_t n, int64_t *out) {
  for (size_t i = 0; i < n; i++)
    out[i] = 1000000007 / (int64_t)(n - i);
}
