// Each lane's inner loop has its own length and a branch.
// args: n=1100; x[n]=rand(1,200); steps[n]
// expect: divergent inner loop
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void collatz_steps(size_t n, const uint32_t *restrict x, int32_t *restrict steps) {
  for (size_t i = 0; i < n; i++) {
    int count = 0;
    for (uint32_t v = x[i]; v != 1; count++)
      v = v & 1 ? 3 * v + 1 : v / 2;
    steps[i] = count;
  }
}
