// The loop has two entries.
// args: n=1100; odd=rand(0,1); x[n+1]
// refuse: control-flow
#include <stdint.h>

void jump_into_loop(int n, int odd, uint32_t *x) {
  int i = 0;
  if (odd)
    goto middle;
  for (; i < n; i++) {
    x[i] *= 3;
  middle:
    x[i] += i;
  }
}
