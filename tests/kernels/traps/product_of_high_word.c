// The high word of one product is a factor of the next, so only LLVM's back end narrows it.
// args: n=40; a[16*n]=rand(-128,127); b[16*n]=rand(-32768,32767); c[16*n]; out[16*n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int8_t bytes __attribute__((vector_size(16)));
typedef int16_t shorts __attribute__((vector_size(32)));
typedef int32_t words __attribute__((vector_size(64)));
typedef int64_t products __attribute__((vector_size(128)));

void product_of_high_word(size_t n, const int8_t *restrict a, const int16_t *restrict b,
                          const int16_t *restrict c, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    bytes u;
    shorts v, w;
    memcpy(&u, a + 16 * i, sizeof u);
    memcpy(&v, b + 16 * i, sizeof v);
    memcpy(&w, c + 16 * i, sizeof w);
    const products p = __builtin_convertvector(u, products) * __builtin_convertvector(v, products);
    const words next = __builtin_convertvector(p >> 48, words) * __builtin_convertvector(w, words);
    memcpy(out + 16 * i, &next, sizeof next);
  }
}
