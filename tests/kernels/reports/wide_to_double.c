// Converts a 200-bit integer of 54 or 55 significant bits to a double. The expanded conversion
// miscounted the bits when it decided whether to round (llvm-project#85370).
// args: n=100; x[n]=rand(2**53,2**55); shift[n]=pick(0,0,1,70); out[n]
// reference: unoptimized
#include <stddef.h>
#include <stdint.h>

#if __BITINT_MAXWIDTH__ >= 200
typedef _BitInt(200) wide_int;
#else
typedef __int128 wide_int;
#endif

void wide_to_double(size_t n, const uint64_t *restrict x, const uint8_t *restrict shift,
                    double *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = (double)((wide_int)x[i] << shift[i]);
}
