// Shifts lanes by counts that come from a comparison, and so may exceed the width. With AVX2 the
// result differed from that with AVX (llvm-project#55158).
// args: n=100; x[2*n]=rand(0,2**64-1); tests[4*n]; out[2*n]
#include <stddef.h>
#include <stdint.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

void shift_zeros_by_lane(size_t n, const uint64_t *restrict x, const int32_t *restrict tests,
                         uint64_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
#ifdef __AVX2__
    __m128i negative =
        _mm_cmplt_epi32(_mm_loadu_si128((const __m128i *)tests + i), _mm_setzero_si128());
    __m128i values = _mm_insert_epi64(_mm_loadu_si128((const __m128i *)x + i), 0, 1);
    _mm_storeu_si128((__m128i *)out + i, _mm_srlv_epi64(values, _mm_cvtepu32_epi64(negative)));
#else
    out[2 * i] = tests[4 * i] < 0 ? 0 : x[2 * i];
    out[2 * i + 1] = 0;
#endif
  }
}
