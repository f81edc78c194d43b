// Two divergent loops in a row feed a reduction.
// args: n=1100; x[n]=rand(0,99999)
// expect: divergent inner loop, reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

uint64_t two_inner_loops(size_t n, const uint32_t *x) {
  uint64_t total = 0;
  for (size_t i = 0; i < n; i++) {
    uint32_t digits = 0, v = x[i];
    for (; v; v /= 10)
      digits += v % 10;
    for (v = 1; v < digits;)
      v = v * 2 + 1;
    total += v;
  }
  return total;
}
