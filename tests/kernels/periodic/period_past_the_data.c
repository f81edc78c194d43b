// args: n=1100; period=n+rand(1,70); table[n]; out[n]
// expect: periodic index, range guard
// chosen: znver4 x86-64-v3
#include <stddef.h>

void period_past_the_data(size_t n, size_t period, const double *restrict table,
                          double *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] += table[i % period];
}
