// Recurrences: a serial float sum beside independent, costly work.
// args: n=2000; dx[n]; dy[n]; heading[n]; distance[n]
// gets: znver4 x86-64-v3: vectorized, serial cycle
#include <math.h>

void serial_beside_parallel(int n, const float *restrict dx, const float *restrict dy,
                            float *restrict heading, float *restrict distance) {
  float travelled = 0;
  for (int i = 0; i < n; i++) {
    float step = sqrtf(dx[i] * dx[i] + dy[i] * dy[i] + 0.01f);
    heading[i] = dx[i] / step;
    travelled += step;
    distance[i] = travelled;
  }
}
