// Chooses by the complement of a byte whose high bits are all set. The back end swaps the arms of
// the choice and tests the byte itself, which is never zero (llvm-project#197767).
// args: n=300; flags[n]=rand(0,2**8-1); x[n]; set[n]; clear[n]; out[n]
#include <stddef.h>
#include <stdint.h>

void choose_by_cleared_bit(size_t n, const uint8_t *flags, const int32_t *x, uint8_t *set,
                           uint8_t *clear, int32_t *out) {
  for (size_t i = 0; i < n; i++) {
    int32_t value = x[i];
    uint8_t filled = flags[i] | 0xfe;
    uint8_t missing = ~filled;
    set[i] = filled;
    clear[i] = missing;
    out[i] = missing ? value : 0;
  }
}
