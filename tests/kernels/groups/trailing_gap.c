// The last record's unread fields do not exist.
// args: n=1100; records[max(0,4*n-2)]; out[n]
// expect: interleave group
// chosen: znver4
#include <stddef.h>
#include <stdint.h>

void trailing_gap(size_t n, const int32_t *restrict records, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = records[4 * i] - records[4 * i + 1];
}
