// The filter's own counter ends the loop.
// args: n=1100; room=rand(1,n//2+1); x[n]; out[room]
// expect: mask count, scan, early exit
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

size_t filter_until_full(size_t n, size_t room, const int16_t *restrict x, int16_t *restrict out) {
  size_t k = 0;
  for (size_t i = 0; i < n; i++)
    if (x[i] > 0) {
      out[k++] = x[i];
      if (k == room)
        return i;
    }
  return n;
}
