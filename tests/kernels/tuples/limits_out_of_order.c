// The ceiling may be below the floor, and then the order of the tests matters.
// args: n=1100; low=rand(-50,50); high=rand(-50,50); x[n]=rand(-20,20); y[n]; z[n]
// expect: clamped scan
#include <stddef.h>
#include <stdint.h>

void limits_out_of_order(int n, int low, int high, const int8_t *restrict x, int *restrict y,
                         int *restrict z) {
  int s = 0, t = 0;
  for (int i = 0; i < n; i++) {
    s += x[i];
    s = s < low ? low : s > high ? high : s;
    y[i] = s;
  }
  for (int i = 0; i < n; i++) {
    t -= x[i];
    t = t > high ? high : t < low ? low : t;
    z[i] = t;
  }
}
