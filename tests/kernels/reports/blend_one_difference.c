// Takes one lane from a difference and three from an exclusive or. The unused lanes of the
// difference become poison, and the mask that cleared them was dropped (llvm-project#214388,
// llvm-project#217030).
// args: n=100; x[n]=rand(0,2**8-1); out[4*n]
#include <stddef.h>
#include <stdint.h>

void blend_one_difference(size_t n, const uint8_t *restrict x, uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    uint8_t low = x[i] & 15;
    out[4 * i] = 20 - low;
    out[4 * i + 1] = (low ^ 4) + 5;
    out[4 * i + 2] = (low ^ 8) + 5;
    out[4 * i + 3] = (low ^ 12) + 5;
  }
}
