// Velocity and position from acceleration, with each position stored.
// args: n=1100; push[n]; position[n]
// expect: scan
#include <stdint.h>

void integrate_twice(int n, const int16_t *restrict push, int64_t *restrict position) {
  int64_t speed = 0, place = 0;
  for (int i = 0; i < n; i++) {
    speed += push[i];
    place += speed;
    position[i] = place;
  }
}
