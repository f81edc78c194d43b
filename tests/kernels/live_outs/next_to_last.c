// A value of the last iteration but one is returned.
// args: n=1100; x[n]; out[n]
// expect: previous value
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

int next_to_last(size_t n, const int32_t *restrict x, int32_t *restrict out) {
  int now = 1, before = 2;
  for (size_t i = 0; i < n; i++) {
    before = now;
    now = x[i] * 7;
    out[i] = now + before;
  }
  return before;
}
