// Keeps all of a 64-bit product of shorts but its low 16 bits. LLVM's back end can drop the sign.
// args: n=40; a[8*n]=rand(-32768,32767); b[8*n]=rand(-32768,32767); out[8*n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int16_t shorts __attribute__((vector_size(16)));
typedef int64_t products __attribute__((vector_size(64)));
typedef uint64_t bits __attribute__((vector_size(64)));

void wide_high_half(size_t n, const int16_t *restrict a, const int16_t *restrict b,
                    uint64_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    shorts u, v;
    memcpy(&u, a + 8 * i, sizeof u);
    memcpy(&v, b + 8 * i, sizeof v);
    const products p = __builtin_convertvector(u, products) * __builtin_convertvector(v, products);
    const bits high = (bits)p >> 16;
    memcpy(out + 8 * i, &high, sizeof high);
  }
}
