// Each marked element takes the next record of three.
// args: n=700; marks[n]=rand(0,1); in[3*n]; out[n]
// expect: expand
#include <stddef.h>

size_t expand_triples(size_t n, const int *restrict marks, const int *restrict in,
                      int *restrict out) {
  size_t next = 0;
  for (size_t i = 0; i < n; i++)
    if (marks[i]) {
      out[i] = in[next] * in[next + 1] - in[next + 2];
      next += 3;
    }
  return next;
}
