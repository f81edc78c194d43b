// A running sum that is clamped on both sides.
// args: n=4000; capacity=500; flow[n]; level[n]
// gets: znver4 x86-64-v3: vectorized, clamped scan
#include <stddef.h>
#include <stdint.h>

void tank_level(size_t n, int32_t capacity, const int16_t *restrict flow, int32_t *restrict level) {
  int32_t now = 0;
  for (size_t i = 0; i < n; i++) {
    now += flow[i];
    now = now < 0 ? 0 : now > capacity ? capacity : now;
    level[i] = now;
  }
}
