// Two loads read one store at different distances.
// args: n=1100; x[n+24]
// expect: forwarded
#include <stddef.h>
#include <stdint.h>

void two_taps_back(size_t n, uint32_t *x) {
  for (size_t i = 0; i < n; i++)
    x[i + 24] = x[i] + x[i + 14];
}
