// A deviation over the square root of a count.
// args: n=2000; deviation[n]; count[n]=rand(1.,500.); out[n]
// fp: relaxed
// gets: znver4 x86-64-v3: vectorized, estimate
#include <math.h>
#include <stddef.h>

void standard_error(size_t n, const float *deviation, const float *count, float *out) {
  for (size_t i = 0; i < n; i++)
    out[i] = deviation[i] / sqrtf(count[i]);
}
