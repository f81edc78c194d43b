// The sum is clamped to a byte after each term.
// args: n=1100; x[n]=rand(0,9) if rand(0,n)<50 else 0
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

uint8_t clamped_byte_sum(size_t n, const uint8_t *x) {
  uint8_t sum = 0;
  for (size_t i = 0; i < n; i++) {
    int next = sum + x[i];
    sum = next > 255 ? 255 : next;
  }
  return sum;
}
