// A mask is counted, and then used again. LLVM's AVX-512 back end can drop it in between.
// args: n=100; a[n]=rand(0,40); c[n]; x[n]
#include <stddef.h>

void counted_mask(size_t n, const int *restrict a, const int *restrict c, int *restrict x) {
  size_t k = 0;
#pragma clang loop vectorize_width(8) interleave_count(2) vectorize_predicate(disable)
  for (size_t i = 0; i < n; i++) {
    x[k] = c[i];
    k += ((int)i & 3) || a[i] == (int)i;
  }
}
