// A shuffle on which LLVM's back end does not end, unless it is fenced.
// args: a[64]; b[64]; out[64]
#include <stdint.h>

typedef uint8_t Bytes __attribute__((vector_size(64), aligned(1)));

#define TWICE(k) k, k, k + 1, k + 1, k + 2, k + 2, k + 3, k + 3

void double_low_bytes(const uint8_t *restrict a, const uint8_t *restrict b, uint8_t *restrict out) {
  Bytes x = *(const Bytes *)a ^ *(const Bytes *)b;
  *(Bytes *)out = __builtin_shufflevector(x, x, TWICE(0), TWICE(4), TWICE(8), TWICE(12), TWICE(16),
                                          TWICE(20), TWICE(24), TWICE(28));
}
