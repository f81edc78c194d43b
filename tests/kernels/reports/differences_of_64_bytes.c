// Sums the distances between 64 pairs of bytes at a time. LLVM 22 builds a 512-bit `vpsadbw` for
// that even where it may not use such registers.
// args: n=20; a[64*n]=rand(0,2**8-1); b[64*n]=rand(0,2**8-1)
#include <stddef.h>
#include <stdint.h>

int32_t differences_of_64_bytes(size_t n, const uint8_t *a, const uint8_t *b) {
  int32_t sum = 0;
  for (size_t i = 0; i < 64 * n; i++)
    sum += a[i] > b[i] ? a[i] - b[i] : b[i] - a[i];
  return sum;
}
