// Two losses would wrap if they were added up, and the floor stops the first.
// args: n=1100; x[n]=-2000000000 if rand(0,199)==0 or i%300>297 else rand(-90,100); y[n]
// expect: clamped scan
// overlap: never
#include <stddef.h>
#include <stdint.h>

int floor_and_huge_losses(size_t n, const int *x, int *y) {
  int s = 0;
  for (size_t i = 0; i < n; i++) {
    s += x[i];
    if (s < 0)
      s = 0;
    y[i] = s;
  }
  return s;
}
