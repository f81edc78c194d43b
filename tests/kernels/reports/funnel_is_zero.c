// Compares with zero a funnel shift of a word and its union with another. The fold of that test was
// wrong for a count of zero (llvm-project#137637).
// args: n=300; a[n]=pick(0,1,2**31); b[n]=pick(0,1,2**31); out[n]
#include <stddef.h>
#include <stdint.h>

static uint32_t funnel(uint32_t high, uint32_t low, unsigned count) {
  return count ? high << count | low >> (32 - count) : high;
}
void funnel_is_zero(size_t n, const uint32_t *restrict a, const uint32_t *restrict b,
                    uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = (funnel(a[i], a[i] | b[i], 0) == 0) + 2 * (funnel(a[i], a[i] | b[i], 5) == 0);
}
