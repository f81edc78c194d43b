// In the masked tail, the load must stay ahead of a store that may overwrite it.
// args: n=300; c[n+1]=rand(1,100); x[n+1]=rand(1,100)
// expect: reduction, alias guard
#include <stddef.h>
#include <stdint.h>

uint16_t minimum_then_overwrite(size_t n, const uint16_t *c, uint16_t *x) {
  uint16_t least = 65535;
  for (size_t i = 0; i < n; i++) {
    least = c[i + 1] < least ? c[i + 1] : least;
    x[i + 1] = 0;
  }
  return least;
}
