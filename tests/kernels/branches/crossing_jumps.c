// Forward jumps that no nesting of ifs can express.
// args: n=1100; a[n]; b[n]; out[n]
// expect: masked store
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void crossing_jumps(size_t n, int32_t *restrict a, int32_t *restrict b, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    if (a[i] < 0)
      goto second;
    a[i] += 5;
    if (b[i] < 0)
      goto last;
  second:
    b[i] -= a[i];
    if (b[i] & 1)
      continue;
  last:
    out[i] = a[i] + b[i];
  }
}
