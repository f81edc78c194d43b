// Divides signed bytes by different constants and keeps the lowest bit. Two rewrites of a shift by
// 7 undid each other for ever (llvm-project#143238).
// args: n=40; x[16*n]=rand(-2**7,2**7-1); out[16*n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int8_t bytes __attribute__((vector_size(16)));

void odd_quotients(size_t n, const int8_t *restrict x, int8_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    bytes v;
    memcpy(&v, x + 16 * i, sizeof v);
    v = v / (bytes){3, 5, 2, 7, 9, 4, 11, 6, 13, 10, 15, 8, 19, 12, 21, 14} & 1;
    memcpy(out + 16 * i, &v, sizeof v);
  }
}
