// The best element is kept as a pointer.
// args: n=1100; x[n]
// expect: index reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

ptrdiff_t through_best_pointer(const int16_t *x, size_t n) {
  const int16_t *best = x;
  for (const int16_t *p = x; p < x + n; p++)
    if (*best < *p)
      best = p;
  return best - x;
}
