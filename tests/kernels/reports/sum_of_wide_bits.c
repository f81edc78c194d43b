// Sums the low bits of 256-bit integers. The back end crashed when it moved them into vector
// registers (llvm-project#173924).
// args: n=40; x[32*n]=rand(0,2**64-1); out[n]
// reference: unoptimized
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if __BITINT_MAXWIDTH__ >= 256
typedef unsigned _BitInt(256) wide_int;
#else
typedef unsigned __int128 wide_int;
#endif

void sum_of_wide_bits(size_t n, const uint64_t *restrict x, uint64_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    wide_int sum = 0;
    for (int k = 0; k < 8; k++) {
      wide_int value;
      memcpy(&value, x + 32 * i + 4 * k, sizeof value);
      sum += value & 1;
    }
    out[i] = (uint64_t)sum + (uint64_t)(sum >> (8 * sizeof sum - 56));
  }
}
