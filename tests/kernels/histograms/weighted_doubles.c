// Float sums must keep their order within each bin.
// args: n=1100; key[n]=rand(0,5); weight[n]=pick(1e17,-1e17,rand(0.,9.)); total[6]
// expect: colliding update
// decline: dependence
#include <stdint.h>

void weighted_doubles(unsigned n, const uint16_t *restrict key, const double *restrict weight,
                      double *restrict total) {
  for (unsigned i = 0; i < n; i++)
    total[key[i]] -= weight[i];
}
