// A costly arm that only the first iterations take.
// args: n=1100; fade=rand(0,n); x[n]; out[n]
// gets: znver4 x86-64-v3: vectorized, split range
#include <stddef.h>
#include <stdint.h>

void faded_start(long n, long fade, const double *x, double *out) {
  for (long i = 0; i < n; i++)
    out[i] = i >= fade ? x[i] : x[i] * (int)i / (fade + 1);
}
