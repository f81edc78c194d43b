// Two branches write the same variable.
// args: n=1100; a[n]=rand(0,n); b[n]
// expect: masked load, last value
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

int64_t last_of_two_writers(size_t n, const int32_t *a, const int64_t *b) {
  int64_t state = 1000;
  for (size_t i = 0; i < n; i++)
    if (a[i] == 0)
      state = b[i];
    else if (a[i] == 1)
      state = -(int64_t)i;
  return state;
}
