// The cheapest path through three states, with a state that is at times forced.
// args: n=1100; a[n]=rand(0,200); b[n]=rand(0,200); c[n]=rand(0,200); y[n]
// expect: matrix scan
#include <stddef.h>
#include <stdint.h>

static int least(int a, int b) { return a < b ? a : b; }

int cheapest_of_three(int n, const uint8_t *restrict a, const uint8_t *restrict b,
                      const uint8_t *restrict c, int *restrict y) {
  int p = 0, q = 0, r = 0;
  for (int i = 0; i < n; i++) {
    int u = least(q, r) + a[i], v = least(p, r) + b[i], w = least(p, q) + c[i];
    p = u;
    q = v;
    r = a[i] == 7 ? 50 : w;
    y[i] = p;
  }
  return q - r;
}
