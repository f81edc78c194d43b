// Shuffles and widens an average of constants. The back end folded it too late, to a constant
// vector that it could not select (llvm-project#169205).
// args: n=30; out[4*n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

typedef uint8_t bytes __attribute__((vector_size(16)));
typedef uint16_t shorts __attribute__((vector_size(8)));

void shift_of_averaged_zeros(size_t n, uint16_t *out) {
#ifdef __SSE2__
  bytes mean = (bytes)_mm_avg_epu8(_mm_setzero_si128(), _mm_setzero_si128());
#else
  bytes mean = {0};
#endif
  shorts some =
      __builtin_convertvector(__builtin_shufflevector(mean, mean, 1, 6, 11, 11), shorts) + 1;
  for (size_t i = 0; i < n; i++)
    memcpy(out + 4 * i, &some, sizeof some);
}
