// The mask of eight bytes is spilled around the call that prepares the division.
// args: n=13; m=1; a[n]=rand(0,100); b[n]; x[m]
// overlap: never
// expect: early exit
#include <stddef.h>
#include <stdint.h>

void spilled_byte_mask(size_t n, size_t m, const uint16_t *restrict a, const int8_t *restrict b,
                       double *restrict x) {
  int8_t previous = 50;
#pragma clang loop vectorize_width(8) interleave_count(1) vectorize_predicate(enable)
  for (size_t i = 0; i < n; i++) {
    const int8_t flags = b[i];
    x[i % m] = previous;
    previous = flags & 8 ? 1 : 0;
    if ((a[n - 1 - i] + a[i]) >> 1 == 33)
      break;
  }
}
