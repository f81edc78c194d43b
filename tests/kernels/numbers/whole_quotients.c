// A quotient that becomes an index is exact, where an estimate could fall just short.
// args: n=1100; d[n]=float(rand(1,999)); x[n]=d[i]*rand(0,50); by=49.; z[n]=49.*rand(0,50); bins[n]
// fp: relaxed
// gets: znver4 x86-64-v3: vectorized
#include <stddef.h>

void whole_quotients(size_t n, float by, const float *restrict d, const float *restrict x,
                     const float *restrict z, int *restrict bins) {
  for (size_t i = 0; i < n; i++)
    bins[i] = 64 * (int)(x[i] / d[i]) + (int)(z[i] / by);
}
