// Copies 10 of each 12 bytes.
// args: n=500; in[12*n]; out[10*n]
// overlap: never
// expect: vectorized
#include <stddef.h>
#include <stdint.h>
#include <string.h>

void cut_codes(size_t n, const char *restrict in, char *restrict out) {
  for (size_t i = 0; i < n; i++)
    memcpy(out + 10 * i, in + 12 * i + 1, 10);
}
