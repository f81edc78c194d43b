// Writes every record of three halves, and moves on only after those to keep.
// args: n=1500; in[3*n]; out[3*n]
// expect: compress
#include <stddef.h>
#include <stdint.h>

size_t keep_records_without_branch(size_t n, const int16_t *restrict in, int16_t *restrict out) {
  size_t kept = 0;
  for (size_t i = 0; i < n; i++, in += 3) {
    out[3 * kept] = in[2], out[3 * kept + 1] = in[1], out[3 * kept + 2] = in[0];
    kept += in[0] > in[1];
  }
  return kept;
}
