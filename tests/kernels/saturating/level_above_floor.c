// args: n=1100; level=rand(-900,30000); floor=pick(-500,0,2000); drop[n]; trace[n]
// expect: scan
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

int level_above_floor(size_t n, int level, int floor, const uint8_t *restrict drop,
                      int32_t *restrict trace) {
  for (size_t i = 0; i < n; i++) {
    level -= drop[i];
    if (level < floor)
      level = floor;
    trace[i] = level;
  }
  return level;
}
