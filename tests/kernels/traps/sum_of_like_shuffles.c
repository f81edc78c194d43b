// Both terms become the same shuffle. LLVM's AVX-512 back end then adds first and shuffles
// afterwards, and may never finish that shuffle.
// args: a[64]; b[64]; out[64]
#include <stdint.h>
#include <string.h>

typedef int8_t bytes __attribute__((vector_size(64)));
typedef uint8_t sums __attribute__((vector_size(64)));

#define DOUBLED(x)                                                                                 \
  __builtin_shufflevector(x, x, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9, 10,    \
                          10, 11, 11, 12, 12, 13, 13, 14, 14, 15, 15, 16, 16, 17, 17, 18, 18, 19,  \
                          19, 20, 20, 21, 21, 22, 22, 23, 23, 24, 24, 25, 25, 26, 26, 27, 27, 28,  \
                          28, 29, 29, 30, 30, 31, 31)
#define PICKED(x, y, k)                                                                            \
  __builtin_shufflevector(                                                                         \
      x, y, 2 + k, 6 + k, 0 + k, 4 + k, 12 + k, 14 + k, 8 + k, 12 + k, 18 + k, 22 + k, 22 + k,     \
      18 + k, 28 + k, 24 + k, 30 + k, 26 + k, 34 + k, 32 + k, 38 + k, 36 + k, 44 + k, 40 + k,      \
      40 + k, 44 + k, 50 + k, 54 + k, 48 + k, 50 + k, 60 + k, 62 + k, 62 + k, 60 + k, 66 + k,      \
      70 + k, 64 + k, 68 + k, 76 + k, 78 + k, 72 + k, 76 + k, 82 + k, 86 + k, 86 + k, 82 + k,      \
      92 + k, 88 + k, 94 + k, 90 + k, 98 + k, 96 + k, 102 + k, 100 + k, 108 + k, 104 + k, 104 + k, \
      108 + k, 114 + k, 118 + k, 112 + k, 114 + k, 124 + k, 126 + k, 126 + k, 124 + k)

void sum_of_like_shuffles(const int8_t *restrict a, const int8_t *restrict b,
                          uint8_t *restrict out) {
  bytes u, v;
  memcpy(&u, a, sizeof u);
  memcpy(&v, b, sizeof v);
  const bytes quotient = u / 55;
  const bytes doubled = DOUBLED(quotient);
  const sums sum = (sums)PICKED(doubled, v, 0) + (sums)PICKED(doubled, v, 1);
  const sums result = DOUBLED(sum);
  memcpy(out, &result, sizeof result);
}
