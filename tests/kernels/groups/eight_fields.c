// Long records are thinned out by halves. Two fields are not read, one of them the last.
// args: n=1100; x[8*n]; out[n]
// expect: interleave group
#include <stddef.h>
#include <stdint.h>

void eight_fields(size_t n, const int16_t *restrict x, int16_t *restrict out) {
  for (size_t i = 0; i < n; i++, x += 8)
    out[i] = (x[0] ^ x[1]) + (x[3] & x[4]) - (x[5] | x[6]);
}
