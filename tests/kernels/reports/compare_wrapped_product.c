// Compares a 64-bit product with a large negative constant before a vector comparison. The back end
// took the wrong branch (llvm-project#198173).
// args: n=100; x[n]=pick(0,1,5,-4); pairs[2*n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int32_t pair __attribute__((vector_size(8)));

void compare_wrapped_product(size_t n, const int64_t *restrict x, int32_t *restrict pairs) {
  for (size_t i = 0; i < n; i++) {
    if (x[i] * -30000000000000001 <= -70000000000000003)
      continue;
    pair v;
    memcpy(&v, pairs + 2 * i, sizeof v);
    v = v <= 0;
    memcpy(pairs + 2 * i, &v, sizeof v);
  }
}
