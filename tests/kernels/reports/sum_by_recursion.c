// A recursion that shifts its result in one case and discards it in another. Turning it into a loop
// lost the constant that the second case returns (llvm-project#221694).
// args: n=100; x[n]=rand(0,200); out[n]
#include <stddef.h>
#include <stdint.h>

static uint32_t descend(uint32_t value, uint32_t *steps) {
  if (value == 0)
    return 1;
  ++*steps;
  if (value % 7 == 0) {
    descend(value / 2, steps);
    return 5;
  }
  return descend(value / 2, steps) << 1;
}

void sum_by_recursion(size_t n, const uint32_t *restrict x, uint32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    uint32_t steps = 0, result = descend(x[i], &steps);
    out[i] = result + 1000 * steps;
  }
}
