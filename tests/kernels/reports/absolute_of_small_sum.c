// The absolute value of a sum of two values that are not negative. It was taken for the unsigned
// distance between one and the other's negation (llvm-project#196782, llvm-project#186068).
// args: n=300; x[n]=rand(0,2**32-1); out[n]
#include <stddef.h>
#include <stdint.h>

void absolute_of_small_sum(size_t n, const uint32_t *restrict x, uint32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    uint32_t sum = (x[i] >> 1) + 1;
    out[i] = (int32_t)sum < 0 ? -sum : sum;
  }
}
