// The running total overflows, although each lane's share and the final total do not.
// args: n=1100; at=rand(0,n); a[n]=2**62 if abs(i-at)<2 else (-2**62 if abs(i-at-3)<2 else 1)
// expect: checked sum
#include <stddef.h>
#include <stdint.h>

size_t overflow_and_back(size_t n, const int64_t *a) {
  int64_t total = 0;
  for (size_t i = 0; i < n; i++)
    if (__builtin_add_overflow(total, a[i], &total))
      return i;
  return n + total;
}
