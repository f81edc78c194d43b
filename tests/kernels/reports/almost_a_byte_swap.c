// Two shifts by 8 that would swap a short's bytes if its word had no third byte. They were taken
// for a swap (llvm-project#55484).
// args: n=300; x[n]=rand(0,2**32-1); out[n]
#include <stddef.h>
#include <stdint.h>

void almost_a_byte_swap(size_t n, const uint32_t *restrict x, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = (int16_t)(x[i] << 8 | x[i] >> 8);
}
