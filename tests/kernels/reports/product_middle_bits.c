// Bits 20 to 35 of the 64-bit product of two shorts. The back end takes the high word of a 32-bit
// product and shifts zeros in, where the sign belongs (llvm-project#219996).
// args: n=40; a[8*n]=rand(-2**15,2**15-1); b[8*n]=rand(-2**15,2**15-1); out[8*n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int16_t shorts __attribute__((vector_size(16)));
typedef int64_t longs __attribute__((vector_size(64)));

void product_middle_bits(size_t n, const int16_t *restrict a, const int16_t *restrict b,
                         int16_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    shorts u, v;
    memcpy(&u, a + 8 * i, sizeof u);
    memcpy(&v, b + 8 * i, sizeof v);
    longs product = __builtin_convertvector(u, longs) * __builtin_convertvector(v, longs);
    shorts middle = __builtin_convertvector(product >> 20, shorts);
    memcpy(out + 8 * i, &middle, sizeof middle);
  }
}
