// Indices after the exit are wild.
// args: n=1100; at=rand(0,n); index[n]=rand(0,15) if i<at else -2**30; table[16]; out[n]
// expect: early exit, gather
#include <stdint.h>

int exit_guards_lookup(int n, const int32_t *restrict index, const float *restrict table,
                       float *restrict out) {
  for (int i = 0; i < n; i++) {
    if (index[i] < 0)
      return i;
    out[i] = table[index[i]];
  }
  return n;
}
