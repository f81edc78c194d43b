// Converts a 256-bit integer to a float. Past the largest float, the expanded conversion wraps its
// exponent and does not give infinity (llvm-project#200291).
// args: n=100; x[n]=rand(1,2**64-1); shift[n]=rand(0,190); out[n]
#include <stddef.h>
#include <stdint.h>

#if __BITINT_MAXWIDTH__ >= 256
typedef unsigned _BitInt(256) wide_int;
#else
typedef unsigned __int128 wide_int;
#endif

void huge_to_float(size_t n, const uint64_t *restrict x, const uint8_t *restrict shift,
                   float *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = (float)((wide_int)x[i] << shift[i] % (8 * sizeof(wide_int)));
}
