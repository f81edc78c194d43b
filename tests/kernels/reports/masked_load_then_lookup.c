// Permutes a partial row under the mask that loaded it. With the load folded in, the permutation
// reads the whole vector, and so past the end of the array (llvm-project#178888).
// args: n=37; x[n]=rand(1,1000); out[n]
#include <stddef.h>
#include <stdint.h>
#ifdef __AVX512F__
#include <immintrin.h>
#endif

void masked_load_then_lookup(size_t n, const int32_t *restrict x, int32_t *restrict out) {
  for (size_t i = 0; i < n; i += 16) {
    int count = n - i < 16 ? n - i : 16;
#ifdef __AVX512F__
    __mmask16 live = (1u << count) - 1;
    __m512i lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    __m512i from = _mm512_sub_epi32(_mm512_set1_epi32(count - 1), lanes);
    __m512i turned =
        _mm512_mask_permutexvar_epi32(lanes, live, from, _mm512_maskz_loadu_epi32(live, x + i));
    _mm512_mask_storeu_epi32(out + i, live, turned);
#else
    for (int k = 0; k < count; k++)
      out[i + k] = x[i + count - 1 - k];
#endif
  }
}
