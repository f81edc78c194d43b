// The bound and the factor are read from memory in each iteration.
// args: n=1100; header[2]=(n,3)[i]; x[n]; out[n]
// overlap: never
// expect: promoted
#include <stdint.h>

void bound_in_memory(const int32_t *header, const int32_t *x, int32_t *out) {
  for (int i = 0; i < header[0]; i++)
    out[i] = x[i] * header[1];
}
