// Tests bit 0 or bit 1, as a flag says. The back end crashed on a bit index of only one bit
// (llvm-project#201793).
// args: n=300; x[n]=rand(0,2**32-1); which[n]; out[n]
#include <stddef.h>
#include <stdint.h>

void bit_at_flag(size_t n, const uint32_t *restrict x, const int32_t *restrict which,
                 uint32_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = -(x[i] >> (which[i] > 0) & 1);
}
