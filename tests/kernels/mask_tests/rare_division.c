// Costly work under a condition that seldom holds.
// args: n=1100; key[n]=rand(0,200); a[n]; b[n]=rand(1.,2.); out[n]
// gets: znver4 x86-64-v3: vectorized, mask test
#include <stddef.h>
#include <stdint.h>

void rare_division(size_t n, const int32_t *key, const double *a, const double *b, double *out) {
  for (size_t i = 0; i < n; i++)
    if (key[i] == 7)
      out[i] = a[i] / b[i] / (b[i] + 1);
}
