// A funnel shift from zero whose count is 0 in one lane. InstCombine makes it a right shift by the
// whole width there, which is poison (llvm-project#210605).
// args: n=100; x[4*n]=rand(0,2**32-1); out[4*n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef uint32_t words __attribute__((vector_size(16)));

void top_bits_by_lane(size_t n, const uint32_t *restrict x, uint32_t *restrict out) {
  const words counts = {0, 8, 16, 24};
  for (size_t i = 0; i < n; i++) {
    words v;
    memcpy(&v, x + 4 * i, sizeof v);
#ifdef __clang__
    v = __builtin_elementwise_fshl((words){0}, v, counts);
#else
    v = v >> 1 >> (31 - counts);
#endif
    v += 7;
    memcpy(out + 4 * i, &v, sizeof v);
  }
}
