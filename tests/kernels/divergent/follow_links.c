// Each lane chases its own chain of indices.
// args: n=1100; start[n]=rand(-1,49); next[50]=rand(-1,i-1); depth[n]
// expect: divergent inner loop, gather
#include <stddef.h>
#include <stdint.h>

void follow_links(size_t n, const int32_t *restrict start, const int32_t *restrict next,
                  int32_t *restrict depth) {
  for (size_t i = 0; i < n; i++) {
    int d = 0;
    for (int at = start[i]; at >= 0; at = next[at])
      d += at;
    depth[i] = d;
  }
}
