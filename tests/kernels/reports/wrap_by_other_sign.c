// Adds the divisor to a remainder where another value is negative. InstCombine took that for a test
// of the remainder (llvm-project#89516).
// args: n=300; x[n]; bits[n]=rand(0,6); y[n]; out[n]
#include <stddef.h>
#include <stdint.h>

void wrap_by_other_sign(size_t n, const int32_t *restrict x, const uint8_t *restrict bits,
                        const int32_t *restrict y, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    int32_t period = 1 << bits[i], rest = x[i] % period;
    out[i] = y[i] < 0 ? rest + period : rest;
  }
}
