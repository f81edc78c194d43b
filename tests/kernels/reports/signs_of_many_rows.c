// Takes the sign bits of more vectors than sixteen registers hold. They were gathered by
// `vpmovmskb`, which cannot name the upper registers (llvm-project#191304).
// args: n=20; x[640]=rand(-2**7,2**7-1); steps[32]=rand(-2**7,2**7-1); out[20*n]
#include <stddef.h>
#include <stdint.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

void signs_of_many_rows(size_t n, const int8_t *restrict x, const int8_t *restrict steps,
                        uint32_t *restrict out) {
#ifdef __AVX2__
  __m256i rows[20], step = _mm256_loadu_si256((const __m256i *)steps);
#pragma GCC unroll 20
  for (int r = 0; r < 20; r++)
    rows[r] = _mm256_loadu_si256((const __m256i *)x + r);
  for (size_t i = 0; i < n; i++) {
#pragma GCC unroll 20
    for (int r = 0; r < 20; r++) {
      out[20 * i + r] = _mm256_movemask_epi8(rows[r]);
      rows[r] = _mm256_add_epi8(rows[r], step);
    }
  }
#else
  for (size_t i = 0; i < n; i++)
    for (int r = 0; r < 20; r++) {
      uint32_t signs = 0;
      for (int k = 0; k < 32; k++)
        signs |= (uint32_t)((uint8_t)(x[32 * r + k] + i * steps[k]) >> 7) << k;
      out[20 * i + r] = signs;
    }
#endif
}
