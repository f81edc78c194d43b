// The absolute value of a wrapped difference whose second term has its top bit set. It was taken
// for an unsigned distance (llvm-project#215040, llvm-project#215548).
// args: n=300; a[n]=rand(0,2**32-1); b[n]=rand(0,2**32-1); out[n]
#include <stddef.h>
#include <stdint.h>

void absolute_of_far_difference(size_t n, const uint32_t *restrict a, const uint32_t *restrict b,
                                uint32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    uint32_t difference = (a[i] >> 1) - (b[i] | 0x80000000);
    out[i] = (int32_t)difference < 0 ? -difference : difference;
  }
}
