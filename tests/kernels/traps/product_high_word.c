// The 64-bit product of two shorts, shifted right by 32, which leaves its sign.
// args: n=4000; out[n]; a[n]=rand(-32768,32767); b[n]=rand(-32768,32767)
#include <stddef.h>
#include <stdint.h>

void product_high_word(int16_t *restrict out, const int16_t *restrict a, const int16_t *restrict b,
                       size_t n) {
  for (size_t i = 0; i < n; i++)
    out[i] = (int16_t)((int64_t)a[i] * b[i] >> 32);
}
