// Dependence testing: the distance is a parameter.
// args: n=4000; lag=100; state[n+lag]=rand(0,2**32-1)
// gets: znver4 x86-64-v3: vectorized
#include <stdint.h>

void symbolic_lag(int n, int lag, uint32_t *state) {
  for (int i = 0; i < n; i++)
    state[i + lag] = (state[i] >> 3) + state[i] * 9;
}
