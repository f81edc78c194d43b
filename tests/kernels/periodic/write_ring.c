// args: n=1100; size=1<<rand(0,8); head=pick(5,4294967000); x[n]; ring[size]
// expect: split range
// chosen: znver4 x86-64-v3
#include <stdint.h>

void write_ring(unsigned n, unsigned size, unsigned head, const int16_t *x, int16_t *ring) {
  for (unsigned i = 0; i < n; i++)
    ring[(head + i) & (size - 1)] = x[i];
}
