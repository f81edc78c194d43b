// Inductions: two counters are defined by each other.
// args: n=3000; x[3*n]; out[n]
// gets: znver4 x86-64-v3: vectorized, interleave group
#include <stdint.h>

void coupled_counters(int n, const int32_t *restrict x, int32_t *restrict out) {
  int head = 0, tail;
  for (int i = 0; i < n; i++) {
    tail = head + 2;
    out[i] = x[head] - x[tail];
    head = tail + 1;
  }
}
