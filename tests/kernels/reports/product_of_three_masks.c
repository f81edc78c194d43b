// Multiplies the lanes of a comparison, each 0 or -1. InstCombine gives 1 if all are set, which is
// wrong for an odd number of lanes (llvm-project#199401).
// args: n=300; x[3*n]=rand(-3,20); out[n]
#include <stddef.h>
#include <stdint.h>

void product_of_three_masks(size_t n, const int32_t *restrict x, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    const int32_t *p = x + 3 * i;
#ifdef __clang__
    typedef int32_t triple __attribute__((ext_vector_type(3)));
    out[i] = __builtin_reduce_mul((triple){p[0], p[1], p[2]} > 0);
#else
    out[i] = -(p[0] > 0) * -(p[1] > 0) * -(p[2] > 0);
#endif
  }
}
