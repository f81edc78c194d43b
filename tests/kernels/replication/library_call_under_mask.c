// A scalar math call runs only in the lanes that ask for it.
// args: n=1100; x[n]=rand(-9.,9.); out[n]
// expect: replication
#include <math.h>
#include <stddef.h>

void library_call_under_mask(size_t n, const float *restrict x, float *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = x[i] > 4 ? sinf(x[i]) : x[i] * 0.5f;
}
