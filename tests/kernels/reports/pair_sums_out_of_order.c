// Adds products in pairs, and takes the pairs in another order. The matcher for `vpmaddwd` accepts
// that order and then ignores it. llvm-project#118433 concerns the same matcher, but not this
// fault.
// args: n=100; a[8*n]=rand(-999,999); b[8*n]=rand(-999,999); out[4*n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int16_t shorts __attribute__((vector_size(16)));
typedef int32_t products __attribute__((vector_size(32)));
typedef int32_t sums __attribute__((vector_size(16)));

void pair_sums_out_of_order(size_t n, const int16_t *restrict a, const int16_t *restrict b,
                            int32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    shorts u, v;
    memcpy(&u, a + 8 * i, sizeof u);
    memcpy(&v, b + 8 * i, sizeof v);
    products p = __builtin_convertvector(u, products) * __builtin_convertvector(v, products);
    sums s = __builtin_shufflevector(p, p, 2, 0, 6, 4) + __builtin_shufflevector(p, p, 3, 1, 7, 5);
    memcpy(out + 4 * i, &s, sizeof s);
  }
}
