// The distance is a whole vector.
// args: n=1100; x[n]; y[n+4]
// expect: forwarded
#include <stddef.h>

void echo_by_one_vector(size_t n, const float *restrict x, float *restrict y) {
  for (size_t i = 0; i < n; i++)
    y[i + 4] = x[i] + 0.5f * y[i];
}
