// Gives 128-bit results by the signs of a vector, so that the mask is read once whole and then
// shifted. A late pass drops the mask after the first read (llvm-project#198220).
// args: n=300; x[n]=pick(0,rand(0,2**64-1)); out[2*n]
#include <stddef.h>
#include <stdint.h>

void signed_magnitude_128(size_t n, const uint64_t *restrict x, uint64_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    __int128 size = x[i] & INT64_MAX;
    __int128 value = (int64_t)x[i] < 0 ? -size : size;
    out[2 * i] = (uint64_t)value;
    out[2 * i + 1] = (uint64_t)(value >> 64);
  }
}
