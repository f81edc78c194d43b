// Dot products of bytes, with four of them broadcast and then biased by 128. The back end moved the
// addition across the broadcast and back for ever (llvm-project#198683).
// args: n=20; a[4*n]=rand(-2**7,2**7-1); b[64*n]=rand(-2**7,2**7-1); sums[16]
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#ifdef __AVX512VNNI__
#include <immintrin.h>
#endif

void biased_byte_dots(size_t n, const int8_t *restrict a, const int8_t *restrict b,
                      int32_t *restrict sums) {
#ifdef __AVX512VNNI__
  __m512i total = _mm512_loadu_si512(sums);
  for (size_t i = 0; i < n; i++) {
    int32_t four;
    memcpy(&four, a + 4 * i, sizeof four);
    __m512i biased = _mm512_add_epi8(_mm512_set1_epi32(four), _mm512_set1_epi8(-128));
    total = _mm512_dpbusd_epi32(total, biased, _mm512_loadu_si512(b + 64 * i));
  }
  _mm512_storeu_si512(sums, total);
#else
  for (size_t i = 0; i < n; i++)
    for (int k = 0; k < 64; k++)
      sums[k / 4] += (a[4 * i + k % 4] + 128) * b[64 * i + k];
#endif
}
