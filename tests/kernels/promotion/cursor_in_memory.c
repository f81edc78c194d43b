// The position in a ring is kept in memory.
// args: n=1100; ring[300]; state[2]=(7,300)[i]; x[n]
// overlap: never
// expect: promoted, split range
#include <stdint.h>

void cursor_in_memory(int n, const int32_t *x, int32_t *state, int32_t *ring) {
  for (int i = 0; i < n; i++) {
    ring[state[0]] = x[i];
    state[0] = state[0] + 1 == state[1] ? 0 : state[0] + 1;
  }
}
