// Blends a comparison of bytes with one of words. The back end moved the blend ahead of them, and
// compared everything as bytes (llvm-project#63091).
// args: n=100; a[16*n]=rand(-2**7,2**7-1); b[4*n]=rand(-2**31,2**31-1); out[4*n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int8_t bytes __attribute__((vector_size(16)));
typedef int32_t ints __attribute__((vector_size(16)));

void blend_of_two_comparisons(size_t n, const int8_t *restrict a, const int32_t *restrict b,
                              int32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    bytes u;
    ints v;
    memcpy(&u, a + 16 * i, sizeof u);
    memcpy(&v, b + 4 * i, sizeof v);
    v = __builtin_shufflevector((ints)(u > 0), v > 0, 0, 5, 2, 3);
    memcpy(out + 4 * i, &v, sizeof v);
  }
}
