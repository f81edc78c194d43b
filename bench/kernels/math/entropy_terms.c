// A logarithm under a condition, in double.
// args: n=2000; p[n]=pick(0.,rand(0.,1.),rand(0.,1.)); h[n]
// fp: portable
// gets: znver4 x86-64-v3: vectorized, vector math
#include <math.h>
#include <stddef.h>

void entropy_terms(size_t n, const double *p, double *h) {
  for (size_t i = 0; i < n; i++)
    h[i] = p[i] > 0 ? -p[i] * log2(p[i]) : 0;
}
