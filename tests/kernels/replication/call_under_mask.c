// The callee would divide by zero in an idle lane.
// args: n=1100; x[n]=rand(-3,3); out[n]
// expect: replication
#include <stdint.h>

__attribute__((noinline)) static int share(int parts) { return 1000 / parts; }

void call_under_mask(int n, const int32_t *restrict x, int32_t *restrict out) {
  for (int i = 0; i < n; i++)
    out[i] = x[i] != 0 ? share(x[i]) : 0;
}
