// An exponent.
// args: n=2000; exponent=2.0; x[n]; y[n]
// fp: relaxed
// const: exponent=2
#include <math.h>

void power(long n, float exponent, const float *restrict x, float *restrict y) {
  for (long i = 0; i < n; i++)
    y[i] = powf(x[i], exponent);
}
