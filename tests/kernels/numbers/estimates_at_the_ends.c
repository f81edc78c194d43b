// Zeros, infinities and negative numbers get the divider's results.
// args: n=1100; x[n]=pick(0.,inf,-1.,nan) if rand(0,60)==0 else rand(0.5,9.); a[n]=rand(1.,2.)
// args: y[n]
// fp: relaxed
// gets: znver4 x86-64-v3: vectorized, estimate
#include <stddef.h>
#include <stdint.h>

void estimates_at_the_ends(size_t n, const float *x, const float *a, float *y) {
  for (size_t i = 0; i < n; i++)
    y[i] = a[i] / __builtin_sqrtf(x[i]);
}
