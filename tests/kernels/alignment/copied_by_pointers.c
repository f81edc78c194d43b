// Pointers that move, with no index.
// args: n=1103; x[n]; out[n]
// expect: aligned stores
#include <stddef.h>

void copied_by_pointers(size_t n, const int *x, int *out) {
  for (const int *end = x + n; x != end;)
    *out++ = *x++ + 7;
}
