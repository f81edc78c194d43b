// Converts a 256-bit integer to a float. Past the largest float, the expanded conversion wraps its
// exponent and does not give infinity (llvm-project#200291).
// args: n=100; x[n]=rand(1,2**64-1); shift[n]=rand(0,190); out[n]
#include <stddef.h>
#include <stdint.h>

void huge_to_float(size_t n, const uint64_t *restrict x, const uint8_t *restrict shift,
                   float *restrict out) {
  for (size_t i = 0; i < n; i++)
#if __BITINT_MAXWIDTH__ >= 256
    out[i] = (float)((unsigned _BitInt(256))x[i] << shift[i] % 191);
#else
    out[i] = __builtin_ldexpf((float)x[i], shift[i] % 191);
#endif
}
