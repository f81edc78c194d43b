// A truth value is accumulated without an exit.
// args: n=1100; a[n]=i; b[n]=i+(rand(0,2*n)==0)
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool all_equal(size_t n, const int32_t *a, const int32_t *b) {
  bool same = true;
  for (size_t i = 0; i < n; i++)
    same &= a[i] == b[i];
  return same;
}
