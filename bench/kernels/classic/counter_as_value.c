// Inductions: the counter is converted to a float and used as data.
// args: n=4000; x[n]; out[n]
// gets: znver4 x86-64-v3: vectorized
#include <math.h>

void counter_as_value(int n, const float *restrict x, float *restrict out) {
  for (int i = 0; i < n; i++)
    out[i] = x[i] * (1 - fabsf(2.0f * i / n - 1));
}
